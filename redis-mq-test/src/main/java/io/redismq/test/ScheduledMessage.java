package io.redismq.test;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A task, a delayed send or a retry that is not yet due.
 *
 * @param id its message id, which for a task is the task's id
 * @param payload the decoded payload
 * @param dueAt when it is due, by Redis's clock
 * @param attempts how many runs have failed
 */
public record ScheduledMessage<T>(@Nullable String id, T payload, Instant dueAt, int attempts) {

    public Duration remaining() {
        return Duration.between(Instant.now(), dueAt);
    }
}
