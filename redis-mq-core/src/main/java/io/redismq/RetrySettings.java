package io.redismq;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What follows a failed run.
 *
 * @param maxRetries runs after the first, or {@link #UNLIMITED}
 * @param delay the wait before the first retry
 * @param multiplier how much longer each later wait is
 * @param maxDelay the longest wait, before jitter of up to a tenth
 * @param noRetryOn exception types that dead-letter at once, also as a cause
 * @param maxAge the age past which a message is dead-lettered in place of a retry
 */
public record RetrySettings(
        int maxRetries,
        Duration delay,
        double multiplier,
        Duration maxDelay,
        List<Class<? extends Throwable>> noRetryOn,
        @Nullable Duration maxAge) {

    public static final int UNLIMITED = Integer.MAX_VALUE;

    public RetrySettings {
        noRetryOn = List.copyOf(noRetryOn);
    }
}
