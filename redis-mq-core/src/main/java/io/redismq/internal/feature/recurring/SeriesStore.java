package io.redismq.internal.feature.recurring;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.redismq.QueueName;
import io.redismq.RecurringTask;
import io.redismq.RecurringTasks;
import io.redismq.SendException;
import io.redismq.internal.codec.Payloads;
import io.redismq.internal.redis.Call;
import io.redismq.internal.redis.Keys;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Reply;
import io.redismq.internal.redis.Request;
import io.redismq.internal.redis.Script;
import io.redismq.internal.send.DirectWrites;
import io.redismq.internal.spi.Chore;
import io.redismq.internal.spi.Micros;
import io.redismq.internal.store.Shard;
import io.redismq.internal.store.Wire;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Stores, removes and looks up series. */
public record SeriesStore(Redis redis, DirectWrites writes, Payloads payloads) implements RecurringTasks {

    private static final Script PEEK = Script.named("feature/recurring/peek");
    private static final Script PUT = Script.named("feature/recurring/put");
    private static final Script REMOVE = Script.named("feature/recurring/remove");
    private static final Duration RESTORE_EVERY = Duration.ofSeconds(5);

    static Keys keysOf(String queue) {
        return Shard.whole(QueueName.tasks(queue)).keys().with(null, "series", "ticks");
    }

    @Override
    public void schedule(RecurringTask task) {
        Request series = describe(task);
        writes.run(put(task, series, writes.run(peek(task.queue(), task.id()))));
    }

    @Override
    public boolean remove(String queue, String id) {
        return writes.run(removal(queue, id)).flag();
    }

    @Override
    public Optional<Instant> nextTick(String queue, String id) {
        Reply reply = redis.await(peek(queue, id));
        reply.number();
        return reply.hasNext() ? Optional.of(Micros.toInstant(reply.number())) : Optional.empty();
    }

    /** Stores the series once Redis answers. After that it only restores what Redis has lost, and undoes no change. */
    public Chore declaring(RecurringTask task) {
        Request series = describe(task).with("declared", true);
        var stored = new AtomicBoolean();
        return () -> redis.call(peek(task.queue(), task.id()))
                .thenCompose(now -> redis.call(put(task, series.copy().with("ifLost", stored.get()), now)))
                .thenApply(done -> {
                    stored.set(true);
                    return RESTORE_EVERY;
                });
    }

    /** Removes the series once Redis answers. */
    public Chore retiring(String queue, String id) {
        var removed = new AtomicBoolean();
        return () -> {
            CompletableFuture<?> removal = removed.get() ? completedFuture(null) : redis.call(removal(queue, id));
            return removal.thenApply(done -> {
                removed.set(true);
                return Duration.ofDays(365);
            });
        };
    }

    private Request describe(RecurringTask task) {
        byte[] body;
        try {
            body = Wire.toElement(payloads.encode(task.payload(), false), false);
        } catch (RuntimeException bad) {
            throw refusal(task, "cannot be encoded (" + bad.getClass().getSimpleName() + ")", bad);
        }
        if (body.length > writes.limits().maxMessageSize()) {
            throw refusal(task, "has " + body.length + " bytes, over max-message-size", null);
        }
        return new Request()
                .with("id", task.id())
                .with("rule", Rules.write(task.recurrence()))
                .with("body", body);
    }

    private static SendException refusal(RecurringTask task, String why, @Nullable Throwable cause) {
        return new SendException(
                SendException.Reason.BAD_MESSAGE,
                "The recurring task '" + task.id() + "' was refused: its payload " + why,
                cause);
    }

    private static Call peek(String queue, String id) {
        return PEEK.on(keysOf(queue), new Request().with("id", requireNonNull(id, "The id is null")));
    }

    private static Call put(RecurringTask task, Request series, Reply peeked) {
        Instant now = Micros.toInstant(peeked.number());
        return PUT.on(keysOf(task.queue()), series.with("due", task.recurrence().next(now, now)));
    }

    private static Call removal(String queue, String id) {
        return REMOVE.on(keysOf(queue), new Request().with("id", requireNonNull(id, "The id is null")));
    }
}
