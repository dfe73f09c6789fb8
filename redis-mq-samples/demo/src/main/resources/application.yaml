redisMq:
  defaults:
    retry:
      delay: 600ms # 10s by default
  listeners:
    telemetry:
      list: iot:telemetry
      concurrency: 32

demo:
  pause: 500ms

spring:
  main:
    banner-mode: "off"
    web-application-type: none

logging:
  level:
    root: warn
    # The narrator tells of retries and dead letters.
    io.redismq.MqListenerContainer: "off"
