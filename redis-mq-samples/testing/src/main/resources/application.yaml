spring:
  main:
    banner-mode: off

redis-mq:
  listeners:
    signups:
      idempotency:
        key: payload.mailbox()
      retry:
        delay: 5m
