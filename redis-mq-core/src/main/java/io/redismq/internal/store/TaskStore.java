package io.redismq.internal.store;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Lists;
import io.redismq.QueueName;
import io.redismq.SendResult;
import io.redismq.SendResult.Status;
import io.redismq.internal.redis.Call;
import io.redismq.internal.redis.Keys;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Reply;
import io.redismq.internal.redis.Request;
import io.redismq.internal.redis.Script;
import io.redismq.internal.spi.Envelope;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.Micros;
import io.redismq.internal.spi.Outgoing;
import io.redismq.internal.spi.RedisFailure;
import io.redismq.internal.spi.Traces;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Schedules, cancels and looks up the tasks of one queue. */
public final class TaskStore implements Writer {

    /** How long a task may wait for a worker. It is short, since a write to it must wait to learn whether it started. */
    static final Duration PATIENCE = Duration.ofMillis(50);

    /** How long after a fetch ahead of the workers a leased task may not have started. */
    public static final Duration DOUBT = Duration.ofMillis(400);

    /** How soon a write that met such a task is tried again. */
    public static final Duration ASK_AGAIN = Duration.ofMillis(5);

    private static final Script SCHEDULE = Script.named("tasks/schedule");
    private static final Script CANCEL = Script.named("tasks/cancel");
    private static final Script REMAINING = Script.named("tasks/remaining");

    private final Redis redis;
    private final Keys keys;

    public TaskStore(Redis redis, QueueName queue) {
        this.redis = redis;
        keys = Shard.whole(queue).keys();
    }

    public Optional<Duration> remaining(String id) {
        long micros =
                redis.await(REMAINING.on(keys, new Request().with("id", id))).number();
        return micros < 0 ? Optional.empty() : Optional.of(Micros.toDuration(micros));
    }

    /** The id is where the task is stored, so the body leaves it out. */
    @Override
    public byte[] encode(Outgoing outgoing) {
        Envelope envelope = outgoing.envelope();
        return Wire.toElement(envelope.with(null, null, envelope.headers()), false);
    }

    @Override
    public CompletableFuture<List<@Nullable SendResult>> write(List<? extends Write> batch, Transport transport) {
        return write(batch, transport, System.nanoTime() + DOUBT.toNanos());
    }

    /** Asks again about each task that may be waiting for a worker, until it has come back, ended or surely started. */
    private CompletableFuture<List<@Nullable SendResult>> write(
            List<? extends Write> batch, Transport transport, long sureAt) {
        Request request = new Request().with("doubtFor", System.nanoTime() - sureAt < 0 ? DOUBT : null);
        return transport.send(call(batch, request)).thenCompose(reply -> {
            List<@Nullable SendResult> results = results(batch, reply);
            List<Write> undecided = IntStream.range(0, batch.size())
                    .filter(i -> results.get(i) == null)
                    .<Write>mapToObj(batch::get)
                    .toList();
            if (undecided.isEmpty()) {
                return completedFuture(results);
            }
            return redis.pause(ASK_AGAIN)
                    .thenCompose(over -> write(undecided, transport, sureAt))
                    .exceptionally(TaskStore::partlyDone)
                    .thenApply(later -> {
                        Iterator<@Nullable SendResult> decided = later.iterator();
                        results.replaceAll(result -> result != null ? result : decided.next());
                        return results;
                    });
        });
    }

    private Call call(List<? extends Write> batch, Request request) {
        Outgoing.Verb verb = batch.get(0).outgoing().verb();
        if (verb == Outgoing.Verb.CANCEL) {
            return CANCEL.on(keys, request.with("ids", Lists.transform(batch, TaskStore::id)));
        }
        request.with("ifAbsent", verb == Outgoing.Verb.SCHEDULE_IF_ABSENT);
        return SCHEDULE.on(keys, request.with("tasks", Lists.transform(batch, TaskStore::task)));
    }

    /** The batch must not be repeated or called refused, since the rest of it has taken effect. */
    private static List<@Nullable SendResult> partlyDone(Throwable thrown) {
        throw RedisFailure.error(RedisFailure.Fate.UNKNOWN, Traces.safe(Futures.unwrap(thrown)));
    }

    /** Null where it is too early to tell. */
    private static List<@Nullable SendResult> results(List<? extends Write> batch, Reply reply) {
        List<@Nullable SendResult> results = new ArrayList<>(batch.size());
        for (Write write : batch) {
            long code = reply.number();
            results.add(code == 2 ? null : new SendResult(id(write), code == 0 ? Status.STORED : Status.DUPLICATE));
        }
        return results;
    }

    private static List<Object> task(Write write) {
        Duration delay = write.outgoing().delay();
        long time = delay != null
                ? Micros.of(delay)
                : Micros.of(requireNonNull(write.outgoing().dueAt()));
        return List.of(id(write), write.body(), time, delay != null);
    }

    private static String id(Write write) {
        return requireNonNull(write.outgoing().envelope().id());
    }
}
