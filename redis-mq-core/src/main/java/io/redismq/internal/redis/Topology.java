package io.redismq.internal.redis;

import io.lettuce.core.api.StatefulRedisConnection;
import java.util.concurrent.CompletableFuture;

/** Which node owns a slot, and how to reach it. */
interface Topology {

    CompletableFuture<String> ownerOf(int slot);

    /** Blocks. */
    StatefulRedisConnection<byte[], byte[]> connect(String node);

    /** Reports that a node was away or pointed elsewhere. */
    default void doubt() {}

    default void close() {}
}
