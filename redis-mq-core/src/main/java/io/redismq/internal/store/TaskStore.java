package io.redismq.internal.store;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.redismq.QueueName;
import io.redismq.SendResult;
import io.redismq.SendResult.Status;
import io.redismq.internal.redis.Call;
import io.redismq.internal.redis.Keys;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Request;
import io.redismq.internal.redis.Script;
import io.redismq.internal.spi.Envelope;
import io.redismq.internal.spi.Micros;
import io.redismq.internal.spi.Outgoing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Schedules, cancels and looks up the tasks of one queue. */
public final class TaskStore implements Writer {

    private static final Script SCHEDULE = Script.named("tasks/schedule");
    private static final Script CANCEL = Script.named("tasks/cancel");
    private static final Script REMAINING = Script.named("tasks/remaining");

    private final Keys keys;

    public TaskStore(QueueName queue) {
        keys = Shard.of(queue, 1).get(0).keys();
    }

    public Optional<Duration> remaining(Redis redis, String id) {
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
        Outgoing.Verb verb = batch.get(0).outgoing().verb();
        Call call = verb == Outgoing.Verb.CANCEL
                ? CANCEL.on(keys, new Request().with("ids", Lists.transform(batch, TaskStore::id)))
                : SCHEDULE.on(
                        keys,
                        new Request()
                                .with("ifAbsent", verb == Outgoing.Verb.SCHEDULE_IF_ABSENT)
                                .with("tasks", Lists.transform(batch, TaskStore::task)));
        return transport.send(call).thenApply(reply -> {
            List<@Nullable SendResult> results = new ArrayList<>(batch.size());
            batch.forEach(
                    write -> results.add(new SendResult(id(write), reply.flag() ? Status.DUPLICATE : Status.STORED)));
            return results;
        });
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
