package io.redismq.spring.properties;

import static java.util.Objects.requireNonNull;

import io.redismq.setup.RedisMqBuilder;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The key-expiry queue and recurring tasks.
 *
 * @param delay Settings of the DelayedMessageQueue.
 * @param recurring Recurring tasks, by id.
 */
@ConfigurationProperties(RedisMqProperties.PREFIX)
public record TaskProperties(
        @DefaultValue Delay delay, @DefaultValue Map<String, RecurringProperties> recurring) {

    /**
     * Settings of the DelayedMessageQueue.
     *
     * @param keyspace Settings of the key-expiry queue.
     */
    public record Delay(@DefaultValue Keyspace keyspace) {}

    /**
     * Settings of the key-expiry queue.
     *
     * @param enabled Whether each key with the prefix, a code, a colon, a value and a TTL is a task. Needs keyspace
     *     notifications.
     * @param prefix What the keys of tasks start with.
     */
    public record Keyspace(
            @DefaultValue("false") boolean enabled,
            @DefaultValue("TASK:") String prefix) {}

    public void applyTo(RedisMqBuilder builder) {
        if (delay.keyspace().enabled()) {
            builder.delayKeyspace(delay.keyspace().prefix().strip());
        }
        // An id that two property sources spell differently is bound twice. The environment's spelling has lost its
        // dashes.
        Map<String, String> spellings = new LinkedHashMap<>();
        recurring
                .keySet()
                .forEach(id -> spellings.merge(
                        RelaxedNames.uniform(id),
                        id,
                        (one, other) -> one.equals(RelaxedNames.uniform(one)) ? other : one));
        spellings.values().forEach(id -> requireNonNull(recurring.get(id)).applyTo(builder, id));
    }
}
