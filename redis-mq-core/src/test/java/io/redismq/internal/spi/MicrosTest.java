package io.redismq.internal.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class MicrosTest {

    @Property(seed = "1", tries = 300)
    void aDurationIsRoundedUpByLessThanAMicrosecond(@ForAll @LongRange long nanos) {
        Duration exact = Duration.ofNanos(nanos);

        assertThat(Micros.toDuration(Micros.of(exact))).isBetween(exact, exact.plusNanos(999));
    }

    @Property(seed = "2", tries = 300)
    void anInstantIsNeverMadeEarlier(@ForAll @LongRange long nanos) {
        Instant exact = Instant.EPOCH.plusNanos(nanos);

        assertThat(Micros.toInstant(Micros.of(exact))).isBetween(exact, exact.plusNanos(999));
    }

    @Property(seed = "3", tries = 300)
    void extremesNeitherOverflowNorChangePlaces(@ForAll long seconds, @ForAll long otherSeconds) {
        long shorter = Micros.of(Duration.ofSeconds(Math.min(seconds, otherSeconds)));

        assertThat(shorter).isBetween(0L, Micros.of(Duration.ofSeconds(Math.max(seconds, otherSeconds))));
    }

    @Example
    void thePastCountsAsZeroAndTheEndOfTimeAsFarAway() {
        assertThat(Micros.of(Duration.ofNanos(-1))).isZero();
        assertThat(Micros.of(Instant.MIN)).isZero();
        assertThat(Micros.toInstant(Micros.of(Instant.MAX))).isAfter(Instant.parse("5000-01-01T00:00:00Z"));
    }
}
