package io.redismq.spring.properties;

import com.google.common.primitives.Ints;
import io.redismq.setup.RedisMqBuilder;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.PropertyMapper;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The library's properties. What is not set is null here, and keeps the default of the core's builders.
 *
 * @param enabled Whether the library has any beans, threads or connections.
 * @param shutdownTimeout How long running handlers get to finish when the application stops.
 * @param statisticsInterval How often each listener's statistics are logged, such as 1m; or off.
 * @param maxMessageSize Largest message. Larger sends are refused, and larger arrivals become dead letters.
 * @param allowEviction Whether to accept a Redis whose eviction policy may delete queued messages.
 * @param send How sends wait.
 * @param delay Settings of the DelayedMessageQueue.
 * @param outbox Where afterCommit writes wait.
 * @param jdbc The library's tables.
 * @param metrics What the meters ask of Redis.
 * @param defaults Settings for every listener that neither its own properties nor its annotation give.
 * @param listeners Settings of each listener, by id. Ids match ignoring case and dashes.
 * @param destinations What the producers and consumers of a list or stream must agree on, under any name.
 * @param recurring Recurring tasks, by id.
 */
@ConfigurationProperties(RedisMqProperties.PREFIX)
public record RedisMqProperties(
        @Nullable Boolean enabled,
        @Nullable Duration shutdownTimeout,
        @Nullable String statisticsInterval,
        @Nullable DataSize maxMessageSize,
        @Nullable Boolean allowEviction,
        @DefaultValue Send send,
        @DefaultValue Delay delay,
        @DefaultValue Outbox outbox,
        @DefaultValue Jdbc jdbc,
        @DefaultValue Metrics metrics,
        @DefaultValue @NestedConfigurationProperty ListenerProperties defaults,
        @DefaultValue Map<String, ListenerProperties> listeners,
        @DefaultValue Map<String, DestinationProperties> destinations,
        @DefaultValue Map<String, RecurringProperties> recurring) {

    public static final String PREFIX = "redis-mq";

    /**
     * How sends wait.
     *
     * @param timeout Longest that a send takes to succeed or fail, a full buffer included.
     * @param minReplicas How many replicas must have a message before its send succeeds.
     */
    public record Send(@Nullable Duration timeout, @Nullable Integer minReplicas) {}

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

    /**
     * Where afterCommit writes wait.
     *
     * @param enabled Whether afterCommit writes go to a table in the caller's transaction, and from there to Redis.
     * @param pollInterval How often to look for rows that another instance left behind.
     */
    public record Outbox(
            @DefaultValue("false") boolean enabled,
            @Nullable Duration pollInterval) {}

    /**
     * The library's tables.
     *
     * @param initializeSchema When to create the tables of the outbox and of the JDBC idempotency store.
     */
    public record Jdbc(@DefaultValue("embedded") Initialization initializeSchema) {}

    /** Spring Boot's own modes, whose class is absent without JDBC. */
    public enum Initialization {
        ALWAYS,
        EMBEDDED,
        NEVER
    }

    /**
     * What the meters ask of Redis.
     *
     * @param queueGaugeInterval How often Redis is asked for the redismq.queue.* gauges; 0 for no such gauges.
     */
    public record Metrics(@Nullable Duration queueGaugeInterval) {}

    /** Applies everything but the listeners' settings. */
    public void applyTo(RedisMqBuilder builder) {
        PropertyMapper map = PropertyMapper.get();
        map.from(shutdownTimeout).to(builder::shutdownTimeout);
        map.from(statisticsInterval).as(Values::statisticsInterval).to(builder::statisticsInterval);
        map.from(maxMessageSize).as(size -> Ints.saturatedCast(size.toBytes())).to(builder::maxMessageSize);
        map.from(allowEviction).to(builder::allowEviction);
        map.from(send.timeout).to(builder::sendTimeout);
        map.from(send.minReplicas).to(builder::minReplicas);
        if (delay.keyspace.enabled) {
            builder.delayKeyspace(delay.keyspace.prefix.strip());
        }
        builder.outbox(outbox.enabled);
        map.from(outbox.pollInterval).to(builder::outboxPollInterval);
        map.from(metrics.queueGaugeInterval).to(builder::queueGaugeInterval);
        DestinationProperties.settingsOf(destinations).forEach(builder::destination);
        RecurringProperties.applyAll(recurring, builder);
    }
}
