package io.redismq.internal.spi;

import io.redismq.RedisMqException;
import java.time.Duration;

/** A command did not succeed. Its text holds no arguments of the command. */
public final class RedisFailure extends RedisMqException {

    /** How long background work waits before it tries again. */
    public static final Duration RETRY_AFTER = Duration.ofMillis(250);

    private static final long serialVersionUID = 1L;

    /** What became of the command. */
    public enum Fate {
        /** It did not run, and may well succeed later. */
        NOT_RUN,
        /** Redis refused it and changed nothing. */
        REJECTED,
        /** It may have run, wholly or in part. */
        UNKNOWN
    }

    private final Fate fate;
    private final boolean outage;

    private RedisFailure(Fate fate, boolean outage, String message) {
        super(message, null);
        this.fate = fate;
        this.outage = outage;
    }

    /** Redis is out of reach, which the connection reports once for everyone. */
    public static RedisFailure outage(Fate fate, String message) {
        return new RedisFailure(fate, true, message);
    }

    public static RedisFailure error(Fate fate, String message) {
        return new RedisFailure(fate, false, message);
    }

    public static boolean isOutage(Throwable thrown) {
        return thrown instanceof RedisFailure failure && failure.outage;
    }

    public Fate fate() {
        return fate;
    }
}
