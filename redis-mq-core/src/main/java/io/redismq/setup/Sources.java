package io.redismq.setup;

import io.redismq.ListenerSettings;
import io.redismq.QueueName;
import io.redismq.internal.feature.fanin.FanIn;
import io.redismq.internal.feature.guard.RedisGuard;
import io.redismq.internal.feature.ratelimit.RateLimitedSource;
import io.redismq.internal.listener.IdempotencyKeys;
import io.redismq.internal.listener.MessageReader;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Source;
import io.redismq.internal.store.Destination;
import io.redismq.internal.store.Destinations;
import io.redismq.internal.store.QueueSource;
import io.redismq.internal.store.Reading;
import io.redismq.internal.store.Shard;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Composes a listener's source from its settings: shards, then fan-in, then the rate limit, then the guard. */
record Sources(
        Redis redis,
        Destinations destinations,
        RedisGuard guard,
        TaskFeatures tasks,
        Executor workers,
        int maxMessageSize) {

    /** @param keys how to find idempotency keys, if Redis keeps them */
    Source open(ListenerSettings settings, MessageReader reader, @Nullable IdempotencyKeys keys) {
        List<QueueName> queues = settings.queues();
        List<Source> each = queues.stream()
                .map(queue -> partitions(queue, settings, reader))
                .toList();
        Source source = settings.weights().isEmpty() ? FanIn.strict(each) : FanIn.weighted(each, settings.weights());
        source = tasks.feeding(source, queues.get(0));
        if (settings.rateLimit() != null) {
            source = new RateLimitedSource(source, redis, queues.get(0), settings.rateLimit());
        }
        return keys == null ? source : guard.guard(source, settings, keys);
    }

    private Source partitions(QueueName queue, ListenerSettings settings, MessageReader reader) {
        Destination destination = destinations.keep(queue);
        Function<List<Delivery>, CompletableFuture<List<String>>> lanes = settings.ordered()
                ? fresh -> CompletableFuture.supplyAsync(() -> reader.lanesOf(fresh), workers)
                : null;
        List<Source> shards = Shard.of(queue, destination.settings().partitions()).stream()
                .map(shard -> new Reading(shard, settings, destination.settings(), maxMessageSize))
                .<Source>map(reading -> new QueueSource(redis, reading, destination::beforeReading, lanes))
                .toList();
        return FanIn.weighted(shards, List.of());
    }
}
