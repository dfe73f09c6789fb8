package io.redismq.internal.feature.meters;

import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.redismq.internal.spi.RunTimes;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Sums every run, and gives a fair sample of about a thousand a second to a timer: recording each would cost more
 * than the rest of a quick message's handling. The listener's lock keeps writers apart.
 */
public final class HandlingTime implements RunTimes {

    private static final long WINDOW = Duration.ofMillis(100).toNanos();
    private static final long MOST_SAMPLES_A_WINDOW = 200;
    private static final long BETWEEN_SAMPLES = Duration.ofMillis(1).toNanos();

    private final AtomicLong runs = new AtomicLong();
    private final AtomicLong nanos = new AtomicLong();
    private volatile @Nullable Timer sample;
    private long windowStart = System.nanoTime();
    private long runsBeforeWindow;
    private long oneIn = 1;

    void bind(MeterRegistry registry, Tags tags) {
        FunctionTimer.builder(
                        "redismq.listener.handling",
                        this,
                        time -> time.runs.get(),
                        time -> time.nanos.doubleValue(),
                        TimeUnit.NANOSECONDS)
                .description("Runs, from their start to their outcome")
                .tags(tags)
                .register(registry);
        sample = Timer.builder("redismq.listener.handling.sample")
                .description("A random sample of runs, for maximum and percentiles")
                .tags(tags)
                .register(registry);
    }

    @Override
    public void ran(long startedAt, long endedAt) {
        long count = runs.getPlain() + 1;
        runs.setOpaque(count);
        nanos.setOpaque(nanos.getPlain() + endedAt - startedAt);
        Timer timer = sample;
        // The odds come from earlier runs, so that a run's own length has no say in whether it is picked.
        if (timer != null && (oneIn == 1 || ThreadLocalRandom.current().nextLong(oneIn) == 0)) {
            timer.record(endedAt - startedAt, TimeUnit.NANOSECONDS);
        }
        long runsInWindow = count - runsBeforeWindow;
        if (endedAt - windowStart > WINDOW || runsInWindow > oneIn * MOST_SAMPLES_A_WINDOW) {
            oneIn = Math.max(1, runsInWindow * BETWEEN_SAMPLES / Math.max(1, endedAt - windowStart));
            windowStart = endedAt;
            runsBeforeWindow = count;
        }
    }
}
