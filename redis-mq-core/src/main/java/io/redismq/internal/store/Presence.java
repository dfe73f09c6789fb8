package io.redismq.internal.store;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Script;
import io.redismq.internal.spi.RedisFailure;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Holds a reader's place in one shard of a stream, which a busy listener may not fetch from for a long time. It
 * makes the group at the start, and keeps a broadcast group from expiring.
 */
final class Presence {

    private static final Script JOIN = Script.named("queue/join", "source/stream");

    private final Redis redis;
    private final Reading reading;
    private final Supplier<CompletableFuture<Void>> agreement;
    private CompletableFuture<Void> latest = completedFuture(null);
    private boolean ended;

    Presence(Redis redis, Reading reading, Supplier<CompletableFuture<Void>> agreement) {
        this.redis = redis;
        this.reading = reading;
        this.agreement = agreement;
    }

    /** The future never fails, since a fetch reports the same trouble. */
    CompletableFuture<Void> show() {
        var shown = new CompletableFuture<Void>();
        synchronized (this) {
            if (ended) {
                return completedFuture(null);
            }
            latest = shown;
        }
        agreement
                .get()
                .thenCompose(agreed ->
                        redis.call(JOIN.on(reading.keys(), reading.request().with("sweep", true))))
                .thenAccept(reply -> reading.advance(reply.number(), List.of()))
                .whenComplete((joined, failure) -> {
                    Duration wait = failure == null ? reading.heartbeat() : RedisFailure.RETRY_AFTER;
                    if (wait != null) {
                        redis.pause(wait).thenRun(this::show);
                    }
                    shown.complete(null);
                });
        return shown;
    }

    /** The future ends once no call is left that could make the group again. */
    synchronized CompletableFuture<Void> end() {
        ended = true;
        return latest;
    }
}
