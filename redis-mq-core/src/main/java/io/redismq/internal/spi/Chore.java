package io.redismq.internal.spi;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A background duty, done in bounded passes that are safe to repeat and to run on several instances. */
@FunctionalInterface
public interface Chore {

    /** Does one pass without blocking, and says how long to wait before the next. */
    CompletableFuture<Duration> pass();

    /** Runs before the first pass. Calling {@code wake} brings the next pass forward. */
    default void open(Runnable wake) {}

    /** Runs after the last pass has started. The chore may be opened again. */
    default void close() {}
}
