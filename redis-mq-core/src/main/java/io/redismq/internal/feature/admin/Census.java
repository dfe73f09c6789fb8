package io.redismq.internal.feature.admin;

import io.redismq.QueueName;
import io.redismq.QueueStatus;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Reply;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.Micros;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Adds up what the status script finds in each place of a queue. */
final class Census {

    private long lag;
    private long due;
    private long inFlight;
    private long blocked;
    private long retrying;
    private long scheduled;
    private long dead;
    private long returned;
    private long suspects;
    private long dropped;
    private long handled;
    private long failed;
    private long oldestMicros = -1;
    private boolean paused;
    private boolean exact = true;

    private Census() {}

    static CompletableFuture<QueueStatus> take(Redis redis, QueueName queue, List<Place> places) {
        List<CompletableFuture<Reply>> replies = places.stream()
                .map(place -> redis.call(place.inspect("status", place.request())))
                .toList();
        return Futures.all(replies).thenApply(done -> {
            var census = new Census();
            replies.forEach(reply -> census.add(reply.join()));
            return census.toStatus(queue);
        });
    }

    private void add(Reply reply) {
        lag += reply.number();
        due += reply.number();
        inFlight += reply.number();
        blocked += reply.number();
        retrying += reply.number();
        scheduled += reply.number();
        dead += reply.number();
        returned += reply.number();
        suspects += reply.number();
        dropped += reply.number();
        handled += reply.number();
        failed += reply.number();
        oldestMicros = Math.max(oldestMicros, reply.number());
        paused |= reply.flag();
        exact &= reply.flag();
    }

    private QueueStatus toStatus(QueueName queue) {
        Duration oldestAge = oldestMicros < 0 ? null : Micros.toDuration(oldestMicros);
        return new QueueStatus(
                queue, lag + due, inFlight, blocked, retrying, scheduled, dead, lag, returned, suspects, dropped,
                handled, failed, oldestAge, paused, exact);
    }
}
