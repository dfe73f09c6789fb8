package io.redismq.internal.redis;

import io.lettuce.core.protocol.CommandType;
import io.redismq.MqConfigurationException;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses a server that may evict whole queues. One that will not say is trusted. */
final class EvictionCheck {

    private static final Pattern LIMITED = Pattern.compile("(?m)^maxmemory:[1-9]");
    private static final Pattern EVICTING = Pattern.compile("(?m)^maxmemory_policy:(allkeys-\\w+)");

    private EvictionCheck() {}

    static CompletableFuture<?> run(Session session) {
        return session.send(CommandType.INFO, Session.arguments().add("memory"), null)
                .thenApply(Reply::text)
                .exceptionally(denied -> "")
                .thenAccept(EvictionCheck::check);
    }

    private static void check(String info) {
        Matcher policy = EVICTING.matcher(info);
        if (LIMITED.matcher(info).find() && policy.find()) {
            throw new MqConfigurationException(
                    "Redis has a maxmemory and the policy " + policy.group(1) + ", so it may evict whole queues.",
                    "Change maxmemory-policy to noeviction or a volatile-* policy, or accept the risk of losing"
                            + " messages with redis-mq.allow-eviction=true.");
        }
    }
}
