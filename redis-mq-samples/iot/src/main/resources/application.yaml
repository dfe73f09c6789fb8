redisMq:
  listeners:
    readings:
      list: iot:readings
      ordered: true
      message-key: payload.device # the gateways set no key, so it comes from the JSON
      batch:
        max-size: 500
        max-wait: 20ms
      retry:
        delay: 200ms

spring:
  main:
    banner-mode: "off"

logging:
  level:
    root: warn
    # Alerts tells of failures.
    io.redismq.MqListenerContainer: error
