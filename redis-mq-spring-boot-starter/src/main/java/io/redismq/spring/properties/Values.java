package io.redismq.spring.properties;

import com.google.common.primitives.Ints;
import io.redismq.ListenerSettings.RateLimit;
import io.redismq.MqConfigurationException;
import io.redismq.RetrySettings;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.util.StringUtils;

/** Reads the values that Spring Boot has no converter for. */
final class Values {

    private static final Pattern RATE = Pattern.compile("(\\d{1,9})\\s*/\\s*(\\d{1,6})?\\s*([a-z]+?)");
    private static final Map<String, Duration> PERIODS = Map.of(
            "ms", Duration.ofMillis(1),
            "s|secs?|seconds?", Duration.ofSeconds(1),
            "m|mins?|minutes?", Duration.ofMinutes(1),
            "h|hrs?|hours?", Duration.ofHours(1),
            "d|days?", Duration.ofDays(1));

    private Values() {}

    /** Null for a blank. A properties file keeps trailing spaces, which nobody means as part of a key. */
    static @Nullable String text(@Nullable String value) {
        return StringUtils.hasText(value) ? value.strip() : null;
    }

    static List<String> texts(List<String> values) {
        return values.stream().map(String::strip).toList();
    }

    static RateLimit rateLimit(String listener, String value) {
        Matcher rate = RATE.matcher(value.toLowerCase(Locale.ROOT));
        if (rate.matches()) {
            for (Map.Entry<String, Duration> unit : PERIODS.entrySet()) {
                if (rate.group(3).matches(unit.getKey())) {
                    int units = rate.group(2) == null ? 1 : Integer.parseInt(rate.group(2));
                    return new RateLimit(
                            Integer.parseInt(rate.group(1)), unit.getValue().multipliedBy(units));
                }
            }
        }
        throw new MqConfigurationException(
                "Listener '" + listener + "' has rate-limit '" + value + "'.",
                "Write a whole number and a period, such as 50/s, 3000/m or 10/5s.");
    }

    static int maxRetries(String listener, String value) {
        Integer count =
                value.equalsIgnoreCase("unlimited") ? Integer.valueOf(RetrySettings.UNLIMITED) : Ints.tryParse(value);
        if (count == null || count < 0) {
            throw new MqConfigurationException(
                    "Listener '" + listener + "' has retry.max-retries '" + value + "'.",
                    "Set it to 0 or more, or to unlimited.");
        }
        return count;
    }

    /** The binder loads any class, whatever the declared bound. */
    static List<Class<? extends Throwable>> exceptionTypes(String listener, List<Class<? extends Throwable>> types) {
        for (Class<?> type : types) {
            if (!Throwable.class.isAssignableFrom(type)) {
                throw new MqConfigurationException(
                        "Listener '" + listener + "' has " + type.getName() + " in retry.no-retry-on.",
                        "List only exception types.");
            }
        }
        return types;
    }

    /** Zero for off, which YAML hands over as false. */
    static Duration statisticsInterval(String value) {
        String text = value.strip();
        if (text.matches("(?i)|off|false|0")) {
            return Duration.ZERO;
        }
        if (!text.matches("(?i)\\d{1,9}(ms|s|m|h|d)|P(\\d+D)?(T(\\d+[HMS])+)?(?<=[DHMS])")) {
            throw new MqConfigurationException(
                    "The property redis-mq.statistics-interval is '" + text + "'.",
                    "Set it to a duration with a unit, such as 1m, or to off.");
        }
        return DurationStyle.detectAndParse(text);
    }
}
