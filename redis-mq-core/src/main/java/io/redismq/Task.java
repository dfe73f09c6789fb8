package io.redismq;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A task to schedule. Exactly one of {@code delay} and {@code dueAt} is set.
 *
 * @param id names the task within its queue; scheduling the same id again replaces it
 * @param payload what the listener receives
 * @param delay how long from now, by Redis's clock
 * @param dueAt when, by Redis's clock; a time in the past fires now
 * @param options headers and conditions
 */
public record Task(
        String id,
        Object payload,
        @Nullable Duration delay,
        @Nullable Instant dueAt,
        TaskOptions options) {

    public Task {
        requireNonNull(id, "id");
        checkArgument((delay == null) != (dueAt == null), "A task needs a delay or a due time, not both");
    }

    public static Task of(String id, Object payload, Duration delay) {
        return new Task(id, payload, delay, null, TaskOptions.NONE);
    }

    public static Task of(String id, Object payload, Instant dueAt) {
        return new Task(id, payload, null, dueAt, TaskOptions.NONE);
    }

    public Task with(TaskOptions options) {
        return new Task(id, payload, delay, dueAt, options);
    }
}
