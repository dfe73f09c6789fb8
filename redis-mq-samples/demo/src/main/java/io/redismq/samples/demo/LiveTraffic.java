package io.redismq.samples.demo;

import io.redismq.MqSender;
import io.redismq.RedisMqException;
import io.redismq.RedisMqTemplate;
import io.redismq.SendOptions;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Gives the dashboard something to show: waves of readings and orders, with some retries and dead letters. */
@Component
final class LiveTraffic {

    private static final List<String> SENSORS = List.of("dock", "office", "aisle-1", "aisle-2");
    private static final List<String> ITEMS = List.of("book", "lamp", "chair", "kettle", Shop.BULKY_ITEM);
    private static final Duration TICK = Duration.ofMillis(100);

    private final Random random = new Random();
    private final Narrator narrator;
    private final RedisMqTemplate mq;
    private final Shop shop;
    private final Environment environment;

    LiveTraffic(Narrator narrator, RedisMqTemplate mq, Shop shop, Environment environment) {
        this.narrator = narrator;
        this.mq = mq;
        this.shop = shop;
        this.environment = environment;
    }

    void runWhile(BooleanSupplier running) throws InterruptedException {
        narrator.fallSilent();
        System.out.println(environment.resolveRequiredPlaceholders(
                "\nTraffic flows until you press Ctrl-C. Dashboard: ${demo.dashboard}"));
        for (int tick = 0; running.getAsBoolean(); tick++) {
            try {
                sendReadings(tick);
                if (random.nextInt(3) == 0) {
                    placeOrder("live-" + tick);
                }
            } catch (RedisMqException stopping) {
                // Ctrl-C reaches Redis too, and so may end a send.
                return;
            }
            Thread.sleep(TICK.toMillis());
        }
    }

    private void sendReadings(int tick) {
        MqSender telemetry = mq.list("iot:telemetry");
        long wave = Math.round(30 + 20 * Math.sin(tick / 50.0));
        telemetry.sendAll(Stream.generate(() -> new Reading(any(SENSORS), 15 + random.nextInt(100) / 10.0))
                .limit(wave)
                .toList());
        if (tick % 5 == 0) {
            telemetry.send(new Reading(TelemetryListener.UNLUCKY_SENSOR, -18));
        }
        if (tick % 150 == 0) {
            telemetry.send("{\"sensor\":\"roof\",\"celsius\":\"warm\"}");
        }
    }

    private void placeOrder(String id) {
        var order = new Order(id, any(ITEMS));
        mq.stream("orders").send(order);
        shop.awaitPayment(order, Duration.ofMinutes(1));
        if (random.nextInt(5) > 0) {
            SendOptions later = SendOptions.builder()
                    .delay(Duration.ofSeconds(random.nextInt(1, 30)))
                    .build();
            mq.list("payments").send(new Payment("pay-" + id, id), later);
        }
    }

    private String any(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
