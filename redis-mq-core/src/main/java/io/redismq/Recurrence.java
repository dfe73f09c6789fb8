package io.redismq;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import org.springframework.scheduling.support.CronExpression;

/** When the ticks of a {@link RecurringTask} fall. */
public sealed interface Recurrence {

    /** Ticks by a Spring cron expression of six fields, or a macro such as {@code @daily}. */
    static Recurrence cron(String expression, ZoneId zone) {
        return new Cron(expression, zone);
    }

    /** Ticks at a fixed rate, first one period after the series is stored. */
    static Recurrence every(Duration period) {
        return new Every(period);
    }

    /**
     * The first tick later than {@code now}.
     *
     * @param previous an earlier tick or the start of the series, which a period counts from
     */
    Instant next(Instant previous, Instant now);

    /** A fixed rate, which neither slow runs nor downtime shift. */
    record Every(Duration period) implements Recurrence {

        public Every {
            checkArgument(
                    period.compareTo(Duration.ofMillis(1)) >= 0 && period.toDays() <= 36_525,
                    "The period is %s, but must be between 1ms and 100 years",
                    period);
        }

        @Override
        public Instant next(Instant previous, Instant now) {
            long passed = Math.max(0, Duration.between(previous, now).dividedBy(period));
            return previous.plus(period.multipliedBy(passed + 1));
        }
    }

    /**
     * A calendar rule. When the clocks change, one that names its hours still ticks once: at the change for a time
     * that is skipped, and on the first pass for a time that is repeated. One for every hour follows elapsed time.
     */
    record Cron(String expression, ZoneId zone) implements Recurrence {

        public Cron {
            requireNonNull(zone, "zone");
            expression = expression.strip().replaceAll("\\s+", " ");
            checkArgument(
                    expression.split(" ", -1).length != 5,
                    "The cron expression '%s' has five fields, but Spring's start with the second: write '0 %s'",
                    expression,
                    expression);
            // A leap year, so that the search ahead meets a 29 February.
            checkArgument(
                    CronExpression.parse(expression).next(LocalDateTime.of(2000, 1, 1, 0, 0)) != null,
                    "The cron expression '%s' names a day that never comes",
                    expression);
        }

        @Override
        public Instant next(Instant previous, Instant now) {
            CronExpression cron = CronExpression.parse(expression);
            if (expression.matches("(?i)@hourly|\\S+ \\S+ \\*(/1)? .*")) {
                return requireNonNull(cron.next(now.atZone(zone))).toInstant();
            }
            LocalDateTime local = LocalDateTime.ofInstant(now, zone);
            Instant tick;
            do {
                local = requireNonNull(cron.next(local));
                ZoneOffsetTransition change = zone.getRules().getTransition(local);
                tick = change != null && change.isGap()
                        ? change.getInstant()
                        : local.atZone(zone).toInstant();
            } while (!tick.isAfter(now));
            return tick;
        }
    }
}
