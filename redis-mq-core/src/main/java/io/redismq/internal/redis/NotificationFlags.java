package io.redismq.internal.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lettuce.core.protocol.CommandType;
import io.redismq.MqConfigurationException;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.RedisFailure;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds what the key-expiry queue needs to a node's {@code notify-keyspace-events}. */
final class NotificationFlags {

    private static final Logger log = LoggerFactory.getLogger(NotificationFlags.class);
    private static final String SETTING = "notify-keyspace-events";
    // Keyspace channels, and the events of generic commands, of strings and of expiry.
    private static final String NEEDED = "Kg$x";

    private NotificationFlags() {}

    /** A refusal is no failure, since the flags may be on already. Returns what to tell the user if they are not. */
    static CompletableFuture<String> switchOn(NodeCommands node) {
        return node.send(CommandType.CONFIG, Session.arguments().add("GET").add(SETTING))
                .thenCompose(reply -> {
                    reply.text();
                    return add(node, reply.text());
                })
                .exceptionally(failure -> unlessOutage(failure, advice(NEEDED) + " Keep any flags that it has now."));
    }

    private static CompletableFuture<String> add(NodeCommands node, String current) {
        String meant = current.replace("A", "g$x");
        var merged = new StringBuilder(current);
        NEEDED.chars().filter(flag -> meant.indexOf(flag) < 0).forEach(merged::appendCodePoint);
        String flags = merged.toString();
        if (flags.equals(current)) {
            return completedFuture(advice(flags));
        }
        return node.send(
                        CommandType.CONFIG,
                        Session.arguments().add("SET").add(SETTING).add(flags))
                .thenApply(done -> {
                    log.info("Changed Redis's {} from '{}' to '{}' for the key-expiry queue", SETTING, current, flags);
                    return advice(flags);
                })
                .exceptionally(failure -> unlessOutage(failure, advice(flags)));
    }

    private static String advice(String flags) {
        return "Set '" + SETTING + " " + flags + "' on every node, in redis.conf or your provider's console.";
    }

    private static String unlessOutage(Throwable failure, String advice) {
        Throwable cause = Futures.unwrap(failure);
        if (RedisFailure.isOutage(cause) || cause instanceof MqConfigurationException) {
            throw new CompletionException(cause);
        }
        return advice;
    }
}
