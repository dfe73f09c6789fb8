package io.redismq.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.RetrySettings;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;

class BackoffTest {

    @Property(seed = "1", tries = 500)
    void eachWaitGrowsByTheMultiplierToTheCapAndJitterOnlyLengthensIt(
            @ForAll @IntRange(max = 60_000) int delay,
            @ForAll @IntRange(min = 1, max = 10) int multiplier,
            @ForAll @IntRange(min = 60_000, max = 86_400_000) int cap) {
        RetryPolicy policy = policy(Duration.ofMillis(delay), multiplier, Duration.ofMillis(cap));

        long expected = delay;
        for (int failures = 0; failures < 40; failures++) {
            assertThat(policy.backoff(failures).toMillis()).isBetween(expected, expected + expected / 10 + 1);
            expected = Math.min(expected * multiplier, cap);
        }
    }

    @Property(seed = "2", tries = 200)
    void noNumberOfFailuresOverflows(
            @ForAll @IntRange(min = 100) int failures, @ForAll @DoubleRange(min = 2, max = 1e300) double multiplier) {
        Duration century = Duration.ofDays(36_500);

        assertThat(policy(Duration.ofSeconds(1), multiplier, century).backoff(failures))
                .isBetween(century, century.multipliedBy(2));
        assertThat(policy(Duration.ZERO, multiplier, century).backoff(failures)).isZero();
    }

    @Example
    void aDelayOverTheCapIsKept() {
        assertThat(policy(Duration.ofHours(2), 2, Duration.ofHours(1))
                        .backoff(3)
                        .toMinutes())
                .isBetween(120L, 132L);
    }

    @Example
    void messagesThatFailTogetherComeBackApart() {
        RetryPolicy policy = policy(Duration.ofSeconds(10), 2, Duration.ofHours(1));

        assertThat(Stream.generate(() -> policy.backoff(0).toMillis())
                        .limit(100)
                        .distinct())
                .hasSizeGreaterThan(50);
    }

    private static RetryPolicy policy(Duration delay, double multiplier, Duration cap) {
        return new RetryPolicy(new RetrySettings(RetrySettings.UNLIMITED, delay, multiplier, cap, List.of(), null));
    }
}
