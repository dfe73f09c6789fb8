package io.redismq.internal.feature.health;

import io.redismq.QueueName;
import io.redismq.internal.redis.Call;
import io.redismq.internal.redis.Keys;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.RedisFailure;
import io.redismq.internal.spi.Traces;
import io.redismq.internal.store.Destinations;
import io.redismq.internal.store.Shard;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Asks after the keys that this instance uses, so that in a Cluster it is their nodes that must answer. */
public record ConnectionProbe(Redis redis, Destinations destinations) {

    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final int MOST_KEYS = 32;

    public Optional<String> problem() {
        List<Keys> used = destinations.inUse().stream()
                .limit(MOST_KEYS)
                .flatMap(this::keysOf)
                .limit(MOST_KEYS)
                .toList();
        List<CompletableFuture<Optional<String>>> answers = (used.isEmpty() ? List.of(new Keys("redis-mq")) : used)
                .stream().map(this::ask).toList();
        Futures.awaitEnd(Futures.all(answers), PATIENCE);
        Optional<String> silence = Optional.of("Redis did not answer within " + PATIENCE.toSeconds() + " s");
        return answers.stream()
                .flatMap(answer -> answer.getNow(silence).stream())
                .findFirst();
    }

    private Stream<Keys> keysOf(QueueName queue) {
        return Shard.of(queue, destinations.settingsOf(queue).partitions()).stream()
                .map(Shard::keys);
    }

    private CompletableFuture<Optional<String>> ask(Keys keys) {
        return redis.call(new Call.Plain("EXISTS", keys, List.of()))
                .handle((reply, failure) -> Optional.ofNullable(failure)
                        .map(Futures::unwrap)
                        .filter(cause -> !isRefusedKey(cause))
                        .map(Traces::safe));
    }

    /** A user who may not see the key has reached Redis all the same. */
    private static boolean isRefusedKey(Throwable cause) {
        return cause instanceof RedisFailure
                && String.valueOf(cause.getMessage()).contains("NOPERM");
    }
}
