package io.redismq.internal.store;

import com.google.common.collect.EvictingQueue;
import io.redismq.internal.redis.Request;
import io.redismq.internal.spi.RedisFailure;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;

/** Decides what each fetch does for earlier faults: this instance's lost replies, and other instances' deaths. */
final class Recovery {

    private static final long SWEEP_EVERY = Duration.ofMillis(900).toNanos();
    // Older ones are left to expire, so that a long outage does not grow the list.
    private static final int MAX_ABANDONED = 8;

    private final long lease;
    private final Queue<String> abandoned = EvictingQueue.create(MAX_ABANDONED);
    private boolean cutOff;
    private long reclaimFrom = System.nanoTime();
    private long sweepAt = System.nanoTime();
    private long redisMicros;
    private long answeredAt = System.nanoTime();

    Recovery(Duration lease) {
        this.lease = lease.toNanos();
    }

    synchronized Request addTo(Request request, long now) {
        return request.with("abandoned", List.copyOf(abandoned))
                .with("reclaim", !cutOff && now - reclaimFrom >= 0)
                .with("askedAt", redisMicros + TimeUnit.NANOSECONDS.toMicros(now - answeredAt))
                .with("sweep", now - sweepAt >= 0);
    }

    synchronized void fetched(long askedAt, long redisMicros, boolean sweepAgain) {
        long now = System.nanoTime();
        this.redisMicros = redisMicros;
        answeredAt = now;
        abandoned.clear();
        if (cutOff || now - askedAt > lease / 2) {
            // Other instances were probably cut off as well, and need time to renew what they still run.
            cutOff = false;
            reclaimFrom = now + lease;
        }
        if (!sweepAgain && askedAt - sweepAt >= 0) {
            sweepAt = now + SWEEP_EVERY;
        }
    }

    /** Whatever the fetch may have leased goes back with the next one, without waiting for it to expire. */
    synchronized void fetchFailed(String token, Throwable failure) {
        failed(failure);
        boolean neverRan = failure instanceof RedisFailure known && known.fate() == RedisFailure.Fate.NOT_RUN;
        if (!neverRan) {
            abandoned.add(token);
        }
    }

    synchronized void failed(Throwable failure) {
        cutOff |= RedisFailure.isOutage(failure);
    }
}
