package io.redismq;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Schedules and cancels the tasks of one queue. Failures are {@link SendException}s. */
public interface TaskQueue {

    /** Schedules the task, replacing one with the same id. */
    SendResult schedule(Task task);

    default SendResult schedule(String id, Object payload, Duration delay) {
        return schedule(Task.of(id, payload, delay));
    }

    default SendResult schedule(String id, Object payload, Duration delay, TaskOptions options) {
        return schedule(Task.of(id, payload, delay).with(options));
    }

    default SendResult schedule(String id, Object payload, Instant dueAt) {
        return schedule(Task.of(id, payload, dueAt));
    }

    default SendResult schedule(String id, Object payload, Instant dueAt, TaskOptions options) {
        return schedule(Task.of(id, payload, dueAt).with(options));
    }

    CompletableFuture<SendResult> scheduleAsync(Task task);

    default CompletableFuture<SendResult> scheduleAsync(String id, Object payload, Duration delay) {
        return scheduleAsync(Task.of(id, payload, delay));
    }

    default CompletableFuture<SendResult> scheduleAsync(String id, Object payload, Instant dueAt) {
        return scheduleAsync(Task.of(id, payload, dueAt));
    }

    /** @throws BulkSendException if any task failed; the others are scheduled */
    List<SendResult> scheduleAll(Collection<Task> tasks);

    /** True only if this prevented the task's first run. Retries stop either way. */
    default boolean cancel(String id) {
        return cancel(id, TaskOptions.NONE);
    }

    /** As {@link #cancel(String)}; a cancel that waits for a commit returns false, since it has prevented nothing yet. */
    boolean cancel(String id, TaskOptions options);

    CompletableFuture<Boolean> cancelAsync(String id);

    /** Returns how many first runs this prevented. */
    int cancelAll(Collection<String> ids);

    /** The time until the task's next run: zero if it is overdue, and empty if it is running or gone. */
    Optional<Duration> remaining(String id);
}
