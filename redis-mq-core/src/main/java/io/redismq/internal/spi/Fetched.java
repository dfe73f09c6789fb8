package io.redismq.internal.spi;

import io.redismq.DeadLetter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a fetch found. A delivery that already has an outcome is settled without running.
 *
 * @param waitNanos how long until another fetch is worth making, unless the source wakes the listener
 * @param needsBytes the size of the next message, if it alone exceeded the demand
 * @param suspectWaiting whether a message waits to run alone
 * @param buried dead letters that Redis made by itself
 * @param lost how many pending entries turned out to be deleted
 * @param failure why all or part of the source could not be read
 */
public record Fetched(
        List<Delivery> deliveries,
        long waitNanos,
        int needsBytes,
        boolean suspectWaiting,
        List<DeadLetter> buried,
        int lost,
        @Nullable Throwable failure) {

    public static Fetched nothing(long waitNanos) {
        return new Fetched(List.of(), waitNanos, 0, false, List.of(), 0, null);
    }

    public static Fetched failed(Throwable failure) {
        return nothing(0).withFailure(failure);
    }

    public Fetched withFailure(Throwable failure) {
        long wait = RedisFailure.RETRY_AFTER.toNanos();
        return new Fetched(deliveries, wait, needsBytes, suspectWaiting, buried, lost, Futures.unwrap(failure));
    }

    public Fetched withWait(long waitNanos) {
        return new Fetched(deliveries, waitNanos, needsBytes, suspectWaiting, buried, lost, failure);
    }

    public long bytes() {
        long bytes = 0;
        for (Delivery delivery : deliveries) {
            bytes += delivery.size();
        }
        return bytes;
    }
}
