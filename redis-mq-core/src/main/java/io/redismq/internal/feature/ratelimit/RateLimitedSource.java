package io.redismq.internal.feature.ratelimit;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.redismq.ListenerSettings;
import io.redismq.QueueName;
import io.redismq.internal.redis.Keys;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Request;
import io.redismq.internal.redis.Script;
import io.redismq.internal.spi.Demand;
import io.redismq.internal.spi.Fetched;
import io.redismq.internal.spi.ForwardingSource;
import io.redismq.internal.spi.Micros;
import io.redismq.internal.spi.Source;
import io.redismq.internal.store.Shard;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Takes permits from Redis before it leases anything, and returns those it found no message for. */
public final class RateLimitedSource extends ForwardingSource {

    private static final Script PERMITS = Script.named("feature/ratelimit/permits");
    // Lets an instance that wakes a little late catch up, and is all the burst there is after idling.
    private static final Duration SLACK = Duration.ofMillis(20);

    private final Redis redis;
    private final Keys keys;
    private final double intervalMicros;
    private volatile long nextPermitAt = System.nanoTime();

    /** The limit is shared by the listeners that have the same first source and group. */
    public RateLimitedSource(Source inner, Redis redis, QueueName queue, ListenerSettings.RateLimit limit) {
        super(inner);
        this.redis = redis;
        this.keys = Shard.whole(queue).keys().with(queue.group(), "rate");
        this.intervalMicros = (double) Micros.of(limit.period()) / limit.permits();
    }

    @Override
    public CompletableFuture<Fetched> fetch(Demand demand) {
        if (untilNextPermit() > 0) {
            return completedFuture(withoutPermit(demand));
        }
        return take(demand.count())
                .thenCompose(granted -> granted == 0
                        ? completedFuture(withoutPermit(demand))
                        : inner.fetch(demand.limitedTo(granted, demand.bytes()))
                                .thenCompose(fetched -> finish(fetched, granted)));
    }

    /** A message that waited in a buffer would start outside the time its permit stands for. */
    @Override
    public Duration patience() {
        return Duration.ZERO;
    }

    /** A suspect that was asked for is still waiting. */
    private Fetched withoutPermit(Demand demand) {
        return new Fetched(List.of(), untilNextPermit(), 0, demand.suspect(), List.of(), 0, null);
    }

    private CompletableFuture<Fetched> finish(Fetched fetched, int granted) {
        int unused = granted - fetched.deliveries().size();
        return (unused > 0 ? take(-unused) : completedFuture(0))
                .handle((returned, failure) -> fetched.withWait(Math.max(fetched.waitNanos(), untilNextPermit())));
    }

    private CompletableFuture<Integer> take(int count) {
        var request = new Request()
                .with("count", count)
                .with("interval", intervalMicros)
                .with("slack", SLACK);
        return redis.call(PERMITS.on(keys, request)).thenApply(reply -> {
            int granted = (int) reply.number();
            // Another instance may return its permit, so even a long wait is checked now and then.
            long waitMicros = Math.min(reply.number(), TimeUnit.SECONDS.toMicros(1));
            nextPermitAt = System.nanoTime() + TimeUnit.MICROSECONDS.toNanos(waitMicros);
            return granted;
        });
    }

    private long untilNextPermit() {
        return Math.max(0, nextPermitAt - System.nanoTime());
    }
}
