redisMq:
  outbox:
    enabled: true
  jdbc:
    initialize-schema: always
  listeners:
    billing:
      idempotency:
        store: jdbc

spring:
  main:
    banner-mode: "off"
  sql:
    init:
      mode: always

logging:
  level:
    root: warn
