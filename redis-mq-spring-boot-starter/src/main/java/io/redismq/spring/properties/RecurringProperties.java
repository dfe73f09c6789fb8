package io.redismq.spring.properties;

import static java.util.Objects.requireNonNull;

import io.redismq.MqConfigurationException;
import io.redismq.Recurrence;
import io.redismq.RecurringTask;
import io.redismq.setup.RedisMqBuilder;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One recurring task.
 *
 * @param enabled Whether the series exists. False removes it from Redis, for the whole fleet.
 * @param tasks Name of the task queue whose listeners run the ticks.
 * @param cron Spring cron expression of six fields. A dash removes the series.
 * @param zone Time zone of the cron expression. UTC if not set.
 * @param every Fixed period between ticks, in place of a cron expression.
 * @param payload Text or JSON that the listener receives. The id if not set.
 */
public record RecurringProperties(
        @Nullable Boolean enabled,
        @Nullable String tasks,
        @Nullable String cron,
        @Nullable ZoneId zone,
        @Nullable Duration every,
        @Nullable String payload) {

    static void applyAll(Map<String, RecurringProperties> recurring, RedisMqBuilder builder) {
        // An id that two property sources spell differently is bound twice. The environment's has lost its dashes.
        Map<String, String> spellings = new LinkedHashMap<>();
        for (String id : recurring.keySet()) {
            String uniform = RelaxedNames.uniform(id);
            spellings.merge(uniform, id, (one, other) -> one.equals(uniform) ? other : one);
        }
        spellings.values().forEach(id -> requireNonNull(recurring.get(id)).applyTo(builder, id));
    }

    private void applyTo(RedisMqBuilder builder, String id) {
        String queue = Values.text(tasks);
        if (queue == null) {
            throw mistake(id, "names no task queue.", "Set its tasks to the name that a listener reads.");
        }
        // A dash switches @Scheduled off too.
        if (Boolean.FALSE.equals(enabled) || "-".equals(Values.text(cron))) {
            builder.removeRecurring(queue, id);
        } else {
            builder.recurring(new RecurringTask(queue, id, payload != null ? payload : id, recurrence(id)));
        }
    }

    private Recurrence recurrence(String id) {
        String expression = Values.text(cron);
        try {
            if (expression != null && every == null) {
                return Recurrence.cron(expression, zone != null ? zone : ZoneId.of("UTC"));
            }
            if (expression == null && every != null && zone == null) {
                return Recurrence.every(every);
            }
        } catch (IllegalArgumentException invalid) {
            throw mistake(
                    id,
                    "has no valid recurrence: " + invalid.getMessage() + ".",
                    "Correct its " + (every == null ? "cron." : "every."));
        }
        throw mistake(
                id, "must have exactly one kind of recurrence.", "Set either cron, perhaps with a zone, or every.");
    }

    private static MqConfigurationException mistake(String id, String problem, String fix) {
        return new MqConfigurationException(RedisMqProperties.PREFIX + ".recurring." + id + " " + problem, fix);
    }
}
