package io.redismq.samples.demo;

import io.redismq.MqMessage;
import io.redismq.RedisMqTemplate;
import io.redismq.TaskQueue;
import io.redismq.spring.RedisMqListener;
import java.io.IOException;
import java.time.Duration;
import org.springframework.stereotype.Component;

/** Listeners as annotated methods. */
@Component
final class Shop {

    /** Shipping this item fails on the first attempt. */
    static final String BULKY_ITEM = "piano";

    private final Narrator narrator;
    private final TaskQueue timeouts;

    Shop(Narrator narrator, RedisMqTemplate mq) {
        this.narrator = narrator;
        this.timeouts = mq.tasks("order-timeout");
    }

    @RedisMqListener(id = "billing", stream = "orders", group = "billing")
    void bill(Order order) {
        narrator.say("billing", "billed " + order.id());
    }

    @RedisMqListener(id = "shipping", stream = "orders", group = "shipping")
    void ship(MqMessage<Order> message) throws IOException {
        Order order = message.payload();
        if (order.item().equals(BULKY_ITEM) && message.attempt() == 1) {
            throw new IOException("no van is free for " + order.id());
        }
        narrator.say("shipping", "shipped " + order.id() + " on attempt " + message.attempt());
    }

    void awaitPayment(Order order, Duration limit) {
        timeouts.schedule(order.id(), order, limit);
        narrator.say("shop", order.id() + " must be paid within " + limit.toSeconds() + " s");
    }

    @RedisMqListener(id = "payments", list = "payments", idempotencyKey = "payload.id")
    void book(Payment payment) {
        boolean inTime = timeouts.cancel(payment.orderId());
        narrator.say(
                "payments",
                payment.orderId() + (inTime ? " was paid in time; its timeout is cancelled" : " was paid late"));
    }

    @RedisMqListener(id = "timeouts", tasks = "order-timeout")
    void closeUnpaid(Order order) {
        narrator.say("timeouts", order.id() + " timed out unpaid; the " + order.item() + " is back in stock");
    }
}
