package io.redismq.internal.feature.recurring;

import io.redismq.Recurrence;
import java.time.Duration;
import java.time.ZoneId;

/** A recurrence as Redis keeps it: {@code every <ISO-8601 period>} or {@code cron <zone> <expression>}. */
final class Rules {

    private Rules() {}

    static String write(Recurrence recurrence) {
        return recurrence instanceof Recurrence.Cron cron
                ? "cron " + cron.zone().getId() + " " + cron.expression()
                : "every " + ((Recurrence.Every) recurrence).period();
    }

    static Recurrence read(String rule) {
        String[] words = rule.split(" ", 3);
        return switch (words[0]) {
            case "cron" -> Recurrence.cron(words[2], ZoneId.of(words[1]));
            case "every" -> Recurrence.every(Duration.parse(words[1]));
            default -> throw new IllegalArgumentException("Unknown kind of recurrence: " + words[0]);
        };
    }
}
