package io.redismq.samples.shop;

import io.redismq.RedisMqTemplate;
import io.redismq.SendOptions;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** The producer: an order and its event commit together, or not at all. */
@Service
class Checkout {
    static final int CREDIT_LIMIT = 8000;

    private final JdbcClient jdbc;
    private final RedisMqTemplate mq;

    Checkout(JdbcClient jdbc, RedisMqTemplate mq) {
        this.jdbc = jdbc;
        this.mq = mq;
    }

    @Transactional
    public void place(Order order) {
        jdbc.sql("INSERT INTO orders VALUES (?, ?)")
                .params(order.id(), order.cents())
                .update();
        mq.stream("orders").send(order, SendOptions.builder().afterCommit().build());
        // Late on purpose, to show that a rollback takes the event back.
        if (order.cents() > CREDIT_LIMIT) {
            throw new Declined();
        }
    }

    /** The order is over the customer's credit limit. */
    static final class Declined extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }
}
