package io.redismq.internal.redis;

import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Which node owns a slot, and how to reach it. */
interface Topology {

    CompletableFuture<String> ownerOf(int slot);

    /** Blocks. */
    StatefulRedisConnection<byte[], byte[]> connect(String node);

    /** Blocks. */
    StatefulRedisPubSubConnection<byte[], byte[]> subscriber(String node);

    /** Looks up the primaries anew, each with one of its slots. */
    CompletableFuture<Map<String, Integer>> primaries();

    /** Reports that a node was away or pointed elsewhere. */
    default void doubt() {}

    default void close() {}
}
