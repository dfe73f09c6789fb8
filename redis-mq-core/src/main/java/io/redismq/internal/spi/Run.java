package io.redismq.internal.spi;

import java.util.List;

/** One call of a handler: one delivery, or a batch. Any thread may settle it, and the first outcome wins. */
public interface Run {

    List<Delivery> deliveries();

    /** Settles one delivery. The retry policy may turn a retry or a deferral into a dead letter. */
    void settle(Delivery delivery, Outcome outcome);

    /** Acknowledges every unsettled delivery. */
    void succeed();

    /** Fails the unsettled delivery; if there are several, they run again in halves. */
    void fail(Throwable thrown);
}
