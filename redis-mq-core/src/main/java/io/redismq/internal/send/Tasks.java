package io.redismq.internal.send;

import static java.util.Objects.requireNonNull;

import io.redismq.QueueName;
import io.redismq.SendResult;
import io.redismq.Task;
import io.redismq.TaskOptions;
import io.redismq.TaskQueue;
import io.redismq.internal.codec.Payloads;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.spi.Envelope;
import io.redismq.internal.spi.Outgoing;
import io.redismq.internal.spi.Outgoing.Verb;
import io.redismq.internal.store.TaskStore;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Turns a user's schedules and cancels on one task queue into writes. */
record Tasks(QueueName queue, Submitter submitter, Payloads payloads, Redis redis) implements TaskQueue {

    @Override
    public SendResult schedule(Task task) {
        return submitter.await(() -> scheduling(task));
    }

    @Override
    public CompletableFuture<SendResult> scheduleAsync(Task task) {
        return submitter.async(() -> scheduling(task), result -> result);
    }

    @Override
    public List<SendResult> scheduleAll(Collection<Task> tasks) {
        return submitter.awaitAll(tasks, this::scheduling);
    }

    @Override
    public boolean cancel(String id, TaskOptions options) {
        return prevented(submitter.await(() -> cancelling(id, options)));
    }

    @Override
    public CompletableFuture<Boolean> cancelAsync(String id) {
        return submitter.async(() -> cancelling(id, TaskOptions.NONE), Tasks::prevented);
    }

    @Override
    public int cancelAll(Collection<String> ids) {
        List<SendResult> results = submitter.awaitAll(ids, id -> cancelling(id, TaskOptions.NONE));
        return (int) results.stream().filter(Tasks::prevented).count();
    }

    @Override
    public Optional<Duration> remaining(String id) {
        return new TaskStore(redis, queue).remaining(requireNonNull(id, "The id is null"));
    }

    private Outgoing scheduling(Task task) {
        TaskOptions options = task.options();
        Envelope envelope = payloads.encode(requireNonNull(task.payload(), "The payload is null"), false)
                .with(task.id(), null, options.headers());
        Verb verb = options.ifAbsent() ? Verb.SCHEDULE_IF_ABSENT : Verb.SCHEDULE;
        return new Outgoing(queue, verb, envelope, task.delay(), task.dueAt(), options.afterCommit());
    }

    private Outgoing cancelling(String id, TaskOptions options) {
        Envelope envelope = Envelope.of(new byte[0]).with(requireNonNull(id, "The id is null"), null, Map.of());
        return new Outgoing(queue, Verb.CANCEL, envelope, null, null, options.afterCommit());
    }

    private static boolean prevented(SendResult result) {
        return result.status() == SendResult.Status.STORED;
    }
}
