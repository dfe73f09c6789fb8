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

    public Outgoing with(Envelope envelope) {
        return new Outgoing(queue, verb, envelope, delay, dueAt, afterCommit);
    }
}
