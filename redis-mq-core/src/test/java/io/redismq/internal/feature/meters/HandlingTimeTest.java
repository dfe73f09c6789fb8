package io.redismq.internal.feature.meters;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class HandlingTimeTest {

    private static final class Timed {
        final MeterRegistry registry = new SimpleMeterRegistry();
        final HandlingTime time = new HandlingTime();
        long now = System.nanoTime();

        Timed() {
            time.bind(registry, Tags.empty());
        }

        void run(long nanos) {
            time.ran(now, now + nanos);
            now += nanos;
        }

        Timer sample() {
            return registry.get("redismq.listener.handling.sample").timer();
        }
    }

    @Property(seed = "8", tries = 100)
    void everyRunIsCountedAndSummed(@ForAll List<@LongRange(max = 3_000_000_000L) Long> lengths) {
        var timed = new Timed();
        lengths.forEach(timed::run);

        FunctionTimer all = timed.registry.get("redismq.listener.handling").functionTimer();
        assertThat(all.count()).isEqualTo(lengths.size());
        assertThat(Math.round(all.totalTime(NANOSECONDS)))
                .isEqualTo(lengths.stream().mapToLong(length -> length).sum());
    }

    @Example
    void aFloodIsSampledThinlyAndFairly() {
        var timed = new Timed();
        // Ten seconds of runs that take 10 microseconds on average, one in ten being a hundred times slower.
        for (int i = 0; i < 1_000_000; i++) {
            timed.run(i % 10 == 0 ? 91_000 : 1_000);
        }

        assertThat(timed.sample().count()).isBetween(9_000L, 12_000L);
        assertThat(timed.sample().mean(MICROSECONDS)).isCloseTo(10, withinPercentage(15));
    }

    @Example
    void afterAFloodEverySlowRunIsSampledAgain() {
        var timed = new Timed();
        for (int i = 0; i < 500_000; i++) {
            timed.run(1_000);
        }
        timed.run(200_000_000);
        timed.run(200_000_000);
        long before = timed.sample().count();

        for (int i = 0; i < 50; i++) {
            timed.run(5_000_000);
        }

        assertThat(timed.sample().count() - before).isEqualTo(50);
    }
}
