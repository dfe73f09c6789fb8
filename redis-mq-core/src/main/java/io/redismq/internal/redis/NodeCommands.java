package io.redismq.internal.redis;

import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.concurrent.CompletableFuture;

/** Sends commands to one node, whatever keys they name. */
@FunctionalInterface
interface NodeCommands {

    CompletableFuture<Reply> send(CommandType type, CommandArgs<byte[], byte[]> arguments);
}
