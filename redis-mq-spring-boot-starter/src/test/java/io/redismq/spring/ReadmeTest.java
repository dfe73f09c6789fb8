package io.redismq.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.MqListener;
import io.redismq.MqMessage;
import io.redismq.RedisMqTemplate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.stereotype.Component;

/** Runs the README's examples. */
@ExtendWith(OutputCaptureExtension.class)
class ReadmeTest extends StarterTest {

    record Order(String id, String customerId) {}

    static class Orders {

        @RedisMqListener(id = "billing", stream = "orders", group = "billing", idempotencyKey = "payload.id")
        void bill(Order order) {
            // ...
            SEEN.add("billed " + order.id());
        }

        @RedisMqListener(id = "timeouts", tasks = "order-timeout")
        void cancelUnpaid(Order order) {
            // ...
            SEEN.add("cancelled " + order.id());
        }
    }

    @Test
    void theFirstListenerHandlesARawPush(CapturedOutput output) throws IOException {
        String yaml =
                Files.readString(Path.of("../README.md")).split("```yaml\n")[1].split("```")[0];
        var properties = new YamlPropertySourceLoader().load("README", new ByteArrayResource(yaml.getBytes(UTF_8)));

        application()
                .withInitializer(
                        context -> context.getEnvironment().getPropertySources().addLast(properties.get(0)))
                .withBean("telemetry", TelemetryListener.class)
                .run(context -> {
                    redis.commands().rpush("iot:telemetry", "{\"device\":\"pump-7\",\"celsius\":19.8}");

                    eventually(() -> assertThat(output).contains("Reading[device=pump-7, celsius=19.8]"));
                    assertThat(listener(context, "telemetry").settings().concurrency())
                            .isEqualTo(32);
                });
    }

    @Test
    void anOrderIsBilledAndItsTimeoutWaits() {
        application().withBean(Orders.class).run(context -> {
            RedisMqTemplate mq = context.getBean(RedisMqTemplate.class);
            Order order = new Order("42", "c7");

            mq.stream("orders").send(order);
            mq.tasks("order-timeout").schedule(order.id(), order, Duration.ofMinutes(30));

            awaitSeen("billed 42");
            assertThat(mq.tasks("order-timeout").remaining("42").orElseThrow()).isGreaterThan(Duration.ofMinutes(29));
        });
    }
}

@Component("telemetry")
class TelemetryListener implements MqListener<TelemetryListener.Reading> {

    record Reading(String device, double celsius) {}

    @Override
    public void onMessage(MqMessage<Reading> message) {
        System.out.println(message.payload()); // return to acknowledge, throw to retry
    }
}
