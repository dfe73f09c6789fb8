package io.redismq.samples.demo;

import io.redismq.ListenerStatistics;
import io.redismq.MqListenerRegistry;
import io.redismq.RedisMqTemplate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.ToLongFunction;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.stereotype.Component;

/** The scenes. Each sends something, and waits until Redis has confirmed what became of it. */
@Component
final class Tour {

    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Payment PAYMENT = new Payment("pay-1", "order-3");

    private final Narrator narrator;
    private final StringRedisTemplate redis;
    private final RedisMqTemplate mq;
    private final MqListenerRegistry listeners;
    private final Shop shop;

    Tour(Narrator narrator, StringRedisTemplate redis, RedisMqTemplate mq, MqListenerRegistry listeners, Shop shop) {
        this.narrator = narrator;
        this.redis = redis;
        this.mq = mq;
        this.listeners = listeners;
        this.shop = shop;
    }

    void run() throws InterruptedException {
        System.out.println("redis-mq, in a Spring Boot application on a real Redis");
        rawPushes();
        streamGroups();
        timeouts();
        duplicate();
        counts();
    }

    private void rawPushes() throws InterruptedException {
        narrator.scene("1. Gateways in any language push JSON to a list, and a listener gets records.");
        push("{\"sensor\":\"dock\",\"celsius\":14.5}");
        push("{\"sensor\":\"office\",\"celsius\":21.0}");
        await("telemetry", ListenerStatistics::completed, 2);

        narrator.scene(
                "2. A listener that throws is retried. The retry waits in Redis, so a restart would not lose it.");
        push("{\"sensor\":\"" + TelemetryListener.UNLUCKY_SENSOR + "\",\"celsius\":-18.0}");
        await("telemetry", ListenerStatistics::completed, 3);

        narrator.scene("3. What cannot be read becomes a dead letter, and says why.");
        push("{\"sensor\":\"roof\",\"celsius\":\"warm\"}");
        await("telemetry", ListenerStatistics::dead, 1);
    }

    private void streamGroups() throws InterruptedException {
        narrator.scene("4. Two groups read one stream. Shipping retries an order, and billing sees no repeat.");
        for (Order order : List.of(new Order("order-1", "book"), new Order("order-2", Shop.BULKY_ITEM))) {
            narrator.say("shop", "sends " + order);
            mq.stream("orders").send(order);
        }
        await("billing", ListenerStatistics::completed, 2);
        await("shipping", ListenerStatistics::completed, 2);
    }

    private void timeouts() throws InterruptedException {
        narrator.scene("5. A delayed task closes each order that is not paid in time.");
        shop.awaitPayment(new Order(PAYMENT.orderId(), "lamp"), Duration.ofSeconds(2));
        shop.awaitPayment(new Order("order-4", "chair"), Duration.ofSeconds(2));
        pay();
        await("payments", ListenerStatistics::completed, 1);
        await("timeouts", ListenerStatistics::completed, 1);
    }

    private void duplicate() throws InterruptedException {
        narrator.scene("6. The provider reports the same payment again. Its idempotency key is finished already.");
        pay();
        await("payments", ListenerStatistics::duplicates, 1);
        narrator.say("redis-mq", "skipped the duplicate without calling the listener");
    }

    private void counts() throws InterruptedException {
        narrator.scene("Final counts, as Redis confirmed them:");
        String columns = "%9s %8s %5s %11s";
        narrator.say("", columns.formatted("completed", "retried", "dead", "duplicates"));
        for (String id : List.of("telemetry", "billing", "shipping", "payments", "timeouts")) {
            ListenerStatistics counts = statistics(id);
            narrator.say(
                    id, columns.formatted(counts.completed(), counts.retried(), counts.dead(), counts.duplicates()));
        }
    }

    private void push(String json) {
        narrator.say("gateway", "RPUSH iot:telemetry " + json);
        redis.opsForList().rightPush("iot:telemetry", json);
    }

    private void pay() {
        narrator.say("provider", "sends " + PAYMENT);
        mq.list("payments").send(PAYMENT);
    }

    private void await(String id, ToLongFunction<ListenerStatistics> count, long expected) throws InterruptedException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (count.applyAsLong(statistics(id)) < expected) {
            if (Instant.now().isAfter(deadline)) {
                throw new IllegalStateException("The listener '" + id + "' got no further than " + statistics(id));
            }
            Thread.sleep(20);
        }
    }

    private ListenerStatistics statistics(String id) {
        return listeners.find(id).orElseThrow().statistics();
    }
}
