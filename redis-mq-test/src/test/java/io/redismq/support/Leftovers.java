package io.redismq.support;

import io.lettuce.core.api.sync.RedisCommands;
import io.redismq.test.RedisServer;
import java.util.List;
import java.util.regex.Pattern;

/** Reads unfinished work straight from Redis, so that a fault in the library cannot hide it. */
public final class Leftovers {

    private static final Pattern IN_PROGRESS =
            Pattern.compile(":mq:(leases|held|marks|schedule|entries|tails|links|delayed)(:|$)");

    private Leftovers() {}

    /** The keys that hold a waiting, leased or scheduled message. */
    public static List<String> on(List<RedisServer> primaries) {
        return primaries.stream()
                .map(RedisServer::commands)
                .flatMap(redis -> redis.keys("*").stream().filter(key -> isUnfinished(redis, key)))
                .toList();
    }

    private static boolean isUnfinished(RedisCommands<String, String> redis, String key) {
        return switch (redis.type(key)) {
            case "list" -> true;
            case "stream" -> !isFullyAcknowledged(redis, key);
            default -> IN_PROGRESS.matcher(key).find();
        };
    }

    private static boolean isFullyAcknowledged(RedisCommands<String, String> redis, String key) {
        Object newest = field(redis.xinfoStream(key), "last-generated-id");
        List<Object> groups = redis.xinfoGroups(key);
        return !groups.isEmpty()
                && groups.stream()
                        .allMatch(group -> field(group, "pending").equals(0L)
                                && field(group, "last-delivered-id").equals(newest));
    }

    private static Object field(Object info, String name) {
        List<?> pairs = (List<?>) info;
        return pairs.get(pairs.indexOf(name) + 1);
    }
}
