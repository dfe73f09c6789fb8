package io.redismq.internal.spi;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Converts to and from microseconds, the unit of every time in Redis. Rounds up, so that nothing is early. */
public final class Micros {

    // About 3,000 years: beyond any use, and far from overflow.
    private static final long MAX_SECONDS = 100_000_000_000L;

    private Micros() {}

    /** A negative duration counts as none. */
    public static long of(Duration duration) {
        return of(duration.getSeconds(), duration.getNano());
    }

    public static long of(Instant instant) {
        return of(instant.getEpochSecond(), instant.getNano());
    }

    public static Instant toInstant(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    public static Duration toDuration(long micros) {
        return Duration.of(micros, ChronoUnit.MICROS);
    }

    private static long of(long seconds, int nanos) {
        return seconds < 0 ? 0 : Math.min(seconds, MAX_SECONDS) * 1_000_000 + (nanos + 999) / 1000;
    }
}
