package io.redismq.faults;

import io.redismq.test.RedisServer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Figures from a server's {@code INFO}. */
final class Info {

    private Info() {}

    static long field(RedisServer redis, String name) {
        return find(redis, name + ":");
    }

    static long calls(RedisServer redis, String command) {
        return find(redis, "cmdstat_" + command + ":calls=");
    }

    private static long find(RedisServer redis, String label) {
        Matcher figure = Pattern.compile("(?m)^" + label + "(\\d+)")
                .matcher(redis.commands().info("all"));
        return figure.find() ? Long.parseLong(figure.group(1)) : 0;
    }
}
