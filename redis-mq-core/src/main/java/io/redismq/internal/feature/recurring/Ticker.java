package io.redismq.internal.feature.recurring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Comparators;
import io.redismq.QueueName;
import io.redismq.RedisMqException;
import io.redismq.internal.redis.Doorbell;
import io.redismq.internal.redis.Keys;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Reply;
import io.redismq.internal.redis.Request;
import io.redismq.internal.redis.Script;
import io.redismq.internal.spi.Chore;
import io.redismq.internal.spi.Micros;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Turns the due ticks of one queue's series into tasks. Making the task and moving the series on is one step. */
public final class Ticker implements Chore {

    private static final Script CLAIM = Script.named("feature/recurring/claim");
    private static final Script TICK = Script.named("feature/recurring/tick");
    private static final Duration POLL = Duration.ofSeconds(5);

    private final Redis redis;
    private final Keys keys;
    private final Doorbell bell;
    private volatile Runnable wake = () -> {};

    public Ticker(Redis redis, QueueName queue) {
        this.redis = redis;
        keys = SeriesStore.keysOf(queue.key());
        bell = new Doorbell(List.of(keys.name("ticks")), () -> wake.run());
    }

    @Override
    public void open(Runnable wake) {
        this.wake = wake;
    }

    @Override
    public CompletableFuture<Duration> pass() {
        return redis.call(CLAIM.on(keys, new Request()), bell).thenCompose(reply -> {
            Instant now = Micros.toInstant(reply.number());
            Duration wait =
                    Comparators.min(Micros.toDuration(reply.number()), Duration.ofNanos(bell.pollNanos(false, POLL)));
            return reply.hasNext() ? tick(reply, now) : completedFuture(wait);
        });
    }

    @Override
    public void close() {
        bell.close();
    }

    private CompletableFuture<Duration> tick(Reply claimed, Instant now) {
        List<Request> ticks = new ArrayList<>();
        List<RuntimeException> unreadable = new ArrayList<>();
        while (claimed.hasNext()) {
            String id = claimed.text();
            String rule = claimed.text();
            Instant due = Micros.toInstant(claimed.number());
            try {
                ticks.add(new Request()
                        .with("id", id)
                        .with("rule", rule)
                        .with("due", due)
                        .with("task", id + '@' + due)
                        .with("next", Rules.read(rule).next(due, now)));
            } catch (RuntimeException unknown) {
                // Such as a time zone that only another instance's JDK knows.
                unreadable.add(new RedisMqException(
                        "This instance cannot follow '" + rule + "' of series '" + id + "'", unknown));
            }
        }
        return redis.call(TICK.on(keys, new Request().with("ticks", ticks)))
                .thenCompose(done ->
                        unreadable.isEmpty() ? completedFuture(Duration.ZERO) : failedFuture(unreadable.get(0)));
    }
}
