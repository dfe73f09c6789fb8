demo:
  pause: 0s
  dashboard: http://${server.address}:${local.server.port}/actuator/redismq/dashboard

spring:
  main:
    web-application-type: servlet

server:
  address: 127.0.0.1
  port: 0

# Open to anyone on this machine, which suits a demo and not production.
management:
  endpoints:
    web:
      exposure:
        include: health,metrics,redismq
  endpoint:
    redismq:
      access: unrestricted
      show-payloads: always
