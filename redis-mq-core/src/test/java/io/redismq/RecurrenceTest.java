package io.redismq;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where ticks fall, also when the clocks change. */
class RecurrenceTest {

    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
    private static final List<String> ZONES = List.of(
            "Europe/Berlin", "America/New_York", "America/Santiago", "Australia/Lord_Howe", "Africa/Cairo", "UTC");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                0 0 9 * * *     | 2026-03-28T00:00+01:00 | 2026-03-28T09:00+01:00 2026-03-29T09:00+02:00
                0 30 2 * * *    | 2026-03-28T12:00+01:00 | 2026-03-29T03:00+02:00 2026-03-30T02:30+02:00
                0 10,40 2 * * * | 2026-03-28T12:00+01:00 | 2026-03-29T03:00+02:00 2026-03-30T02:10+02:00
                0 30 2 * * *    | 2026-10-24T12:00+02:00 | 2026-10-25T02:30+02:00 2026-10-26T02:30+01:00
                0 30 2 * * *    | 2026-10-25T02:10+01:00 | 2026-10-26T02:30+01:00
                0 30 * * * *    | 2026-10-25T02:00+02:00 | 2026-10-25T02:30+02:00 2026-10-25T02:30+01:00 2026-10-25T03:30+01:00
                @hourly         | 2026-03-29T00:30+01:00 | 2026-03-29T01:00+01:00 2026-03-29T03:00+02:00
                0 0 0 29 2 *    | 2026-01-01T00:00+01:00 | 2028-02-29T00:00+01:00 2032-02-29T00:00+01:00
                """)
    void cronFollowsTheWallClockOfItsZone(String expression, OffsetDateTime from, String expected) {
        List<String> ticks = List.of(expected.split(" "));

        assertThat(ticksAfter(Recurrence.cron(expression, BERLIN), from.toInstant())
                        .limit(ticks.size())
                        .map(tick -> tick.atZone(BERLIN).toOffsetDateTime().toString()))
                .isEqualTo(ticks);
    }

    @Property(tries = 40, seed = "4")
    void aDailyCronTicksOnceOnEveryDayOfTheYear(
            @ForAll @IntRange(max = 5) int zoneIndex,
            @ForAll @IntRange(max = 4) int hour,
            @ForAll @IntRange(max = 59) int minute) {
        ZoneId zone = ZoneId.of(ZONES.get(zoneIndex));
        LocalDate first = LocalDate.of(2026, 1, 1);

        Stream<Instant> ticks = ticksAfter(
                Recurrence.cron("0 " + minute + " " + hour + " * * *", zone),
                first.atStartOfDay(zone).toInstant().minusSeconds(1));

        assertThat(ticks.limit(365).map(tick -> LocalDate.ofInstant(tick, zone)))
                .isEqualTo(first.datesUntil(first.plusYears(1)).toList());
    }

    @Property(tries = 200, seed = "4")
    void aPeriodSkipsToTheFirstTickOfItsGridThatIsStillAhead(
            @ForAll @LongRange(min = 1, max = 100_000_000) long period,
            @ForAll @LongRange(max = 100_000_000_000L) long late) {
        Instant next = Recurrence.every(ofMillis(period)).next(Instant.EPOCH, Instant.ofEpochMilli(late));

        assertThat(next.toEpochMilli() % period).isZero();
        assertThat(next.toEpochMilli() - late).isBetween(1L, period);
    }

    @Test
    void spacingDoesNotMakeAnotherRecurrence() {
        assertThat(Recurrence.cron(" 0  30\t6 * * * \r\n", BERLIN)).isEqualTo(Recurrence.cron("0 30 6 * * *", BERLIN));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "30 6 * * * | '0 30 6 * * *'",
                "0 0 0 31 4 * | never comes",
                "0 61 * * * * | 61",
                "daily | 6 fields"
            })
    void aCronThatCannotTickIsRefused(String expression, String words) {
        assertThatThrownBy(() -> Recurrence.cron(expression, BERLIN))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(words);
    }

    private static Stream<Instant> ticksAfter(Recurrence recurrence, Instant start) {
        return Stream.iterate(start, tick -> recurrence.next(tick, tick)).skip(1);
    }
}
