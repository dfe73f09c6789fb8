package io.redismq.samples.iot;

import java.util.stream.IntStream;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.stereotype.Component;

/** Stands for a program in any language: it writes JSON to a list, and knows nothing of redis-mq. */
@Component
final class Gateway {

    private final StringRedisTemplate redis;

    Gateway(StringRedisTemplate redis) {
        this.redis = redis;
    }

    void push(int devices, int readingsEach) {
        for (int round = 1; round <= readingsEach; round++) {
            int sequence = round;
            redis.opsForList()
                    .rightPushAll(
                            "iot:readings",
                            IntStream.range(0, devices)
                                    .mapToObj(device -> json(device, sequence))
                                    .toList());
        }
    }

    private static String json(int device, int sequence) {
        double celsius = 18 + (device + sequence) % 8 / 2.0;
        return "{\"device\":\"device-" + device + "\",\"sequence\":" + sequence + ",\"celsius\":" + celsius + "}";
    }
}
