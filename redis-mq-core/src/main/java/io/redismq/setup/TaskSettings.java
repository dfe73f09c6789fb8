package io.redismq.setup;

import io.redismq.MqConfigurationException;
import io.redismq.QueueName;
import io.redismq.RecurringTask;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the builder has been told about the key-expiry queue and recurring tasks. */
final class TaskSettings {

    /** Names a series. */
    record Series(String queue, String id) {}

    final Map<Series, Optional<RecurringTask>> series = new LinkedHashMap<>();

    @Nullable
    String keyPrefix;

    void keyspace(String prefix) {
        if (prefix.isEmpty()) {
            throw new MqConfigurationException(
                    "redis-mq.delay.keyspace.prefix is empty, so any key could be taken for a task.",
                    "Set a prefix such as TASK:.");
        }
        keyPrefix = prefix;
    }

    /** @param task null to remove the series */
    void declare(String queue, String id, @Nullable RecurringTask task) {
        if (series.put(new Series(queue, id), Optional.ofNullable(task)) != null) {
            throw new MqConfigurationException(
                    "Two recurring tasks of " + QueueName.tasks(queue) + " have the id '" + id + "'.",
                    "Give each its own id.");
        }
    }
}
