package io.redismq.internal.redis;

import io.redismq.internal.spi.RedisFailure;
import io.redismq.internal.spi.RedisFailure.Fate;
import java.util.regex.Pattern;

/** Reads from Redis's error text whether the command ran. Redis 6.2 wraps a script's error, so some are searched. */
final class RedisErrors {

    private static final Pattern PASSING =
            Pattern.compile("^(MOVED|ASK|TRYAGAIN|CLUSTERDOWN|LOADING|BUSY|MASTERDOWN|REDIRECT) ");
    // Producer scripts meet these at their first write, before anything has changed.
    private static final Pattern CLEAN = Pattern.compile("\\b(OOM|WRONGTYPE|NOREPLICAS|MISCONF)\\b.*");
    private static final Pattern DETAIL =
            Pattern.compile("(?s)(, with args beginning with| script: \\p{XDigit}{40}).*");

    private RedisErrors() {}

    static boolean isDemoted(String error) {
        // A wrong type is reported with the user's key, which may hold any word.
        return error.contains("READONLY") && !error.contains("WRONGTYPE");
    }

    static boolean isUnknownScript(Throwable failure) {
        return String.valueOf(failure.getMessage()).contains("NOSCRIPT");
    }

    static RedisFailure classify(String error) {
        String text = DETAIL.matcher(error).replaceFirst("");
        if (PASSING.matcher(error).find() || isDemoted(error)) {
            return RedisFailure.outage(Fate.NOT_RUN, "Redis is not ready: " + text);
        }
        var clean = CLEAN.matcher(text);
        if (clean.find()) {
            return RedisFailure.error(Fate.REJECTED, "Redis refused: " + clean.group());
        }
        return error.contains("user_script")
                ? RedisFailure.error(Fate.UNKNOWN, "A script failed in Redis: " + error)
                : RedisFailure.error(Fate.REJECTED, "Redis refused: " + text);
    }
}
