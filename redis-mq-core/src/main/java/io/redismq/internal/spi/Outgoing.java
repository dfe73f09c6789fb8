package io.redismq.internal.spi;

import io.redismq.QueueName;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One write. A task's id is its envelope's.
 *
 * @param queue the destination, without group or partition
 */
public record Outgoing(
        QueueName queue,
        Verb verb,
        Envelope envelope,
        @Nullable Duration delay,
        @Nullable Instant dueAt,
        boolean afterCommit) {

    /** What the write does. */
    public enum Verb {
        APPEND,
        SCHEDULE,
        SCHEDULE_IF_ABSENT,
        CANCEL
    }

    public boolean isDelayed() {
        return delay != null || dueAt != null;
    }

    /** This write once it has waited so long, which counts towards its delay. */
    public Outgoing after(Duration waited) {
        if (delay == null) {
            return this;
        }
        Duration left = delay.compareTo(waited) > 0 ? delay.minus(waited) : Duration.ZERO;
        return new Outgoing(queue, verb, envelope, left, dueAt, afterCommit);
    }

    public Outgoing with(Envelope envelope) {
        return new Outgoing(queue, verb, envelope, delay, dueAt, afterCommit);
    }
}
