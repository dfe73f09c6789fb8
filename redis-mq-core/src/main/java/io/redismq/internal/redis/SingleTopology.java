package io.redismq.internal.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lettuce.core.RedisClient;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.redismq.MqConfigurationException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One primary, standalone or found anew through Sentinel at each connect. */
final class SingleTopology implements Topology {

    private final CompletableFuture<String> primary = completedFuture("primary");
    private final RedisClient client;

    SingleTopology(RedisClient client) {
        this.client = client;
    }

    @Override
    public CompletableFuture<String> ownerOf(int slot) {
        return primary;
    }

    @Override
    public CompletableFuture<Map<String, Integer>> primaries() {
        return primary.thenApply(node -> Map.of(node, 0));
    }

    @Override
    public StatefulRedisPubSubConnection<byte[], byte[]> subscriber(String node) {
        return client.connectPubSub(ByteArrayCodec.INSTANCE);
    }

    @Override
    public StatefulRedisConnection<byte[], byte[]> connect(String node) {
        try {
            return client.connect(ByteArrayCodec.INSTANCE);
        } catch (IllegalStateException failure) {
            if (String.valueOf(failure.getMessage()).contains("RedisURI is not available")) {
                throw new MqConfigurationException(
                        "The connection factory lists a static primary and replicas, which redis-mq cannot follow.",
                        "Give redis-mq its own LettuceConnectionFactory for the primary, as a @RedisMqConnection bean.");
            }
            throw failure;
        }
    }
}
