package io.redismq.internal.spi;

import java.util.concurrent.Future;

/** Runs short actions later. They share one thread, so they must not block. A close runs them early. */
@FunctionalInterface
public interface Timers {

    Future<?> after(long nanos, Runnable action);
}
