package io.redismq.samples.shop;

import io.redismq.spring.RedisMqListener;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The consumer: its charge commits together with the order's idempotency key. */
@Component
class Billing {
    private final JdbcClient jdbc;

    Billing(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    @RedisMqListener(id = "billing", stream = "orders", group = "billing", idempotencyKey = "payload.id")
    void charge(Order order) {
        jdbc.sql("INSERT INTO charges VALUES (?, ?)")
                .params(order.id(), order.cents())
                .update();
    }
}
