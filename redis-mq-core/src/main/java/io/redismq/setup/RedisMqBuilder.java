package io.redismq.setup;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import io.redismq.DeadLetterHandler;
import io.redismq.DestinationSettings;
import io.redismq.MessageCodec;
import io.redismq.MqConfigurationException;
import io.redismq.MqErrorHandler;
import io.redismq.RecurringTask;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.transaction.PlatformTransactionManager;
import tools.jackson.databind.json.JsonMapper;

/** Builds a {@link RedisMq}. Settings match the properties of the same name. */
public final class RedisMqBuilder {

    // Redis takes no string over 512 MB, and a fetch packs several messages into one.
    private static final int LARGEST_MESSAGE = 128 << 20;

    final LettuceConnectionFactory connectionFactory;
    final List<DestinationSettings> destinations = new ArrayList<>();
    final List<MqErrorHandler> errorHandlers = new ArrayList<>();
    final List<DeadLetterHandler> deadLetterHandlers = new ArrayList<>();
    final TaskSettings tasks = new TaskSettings();
    JsonMapper jsonMapper = JsonMapper.shared();
    Duration shutdownTimeout = Duration.ofSeconds(20);
    Duration statisticsInterval = Duration.ZERO;
    int maxMessageSize = 8 << 20;
    Duration sendTimeout = Duration.ofSeconds(5);
    int minReplicas;
    boolean allowEviction;
    boolean outbox;
    Duration outboxPollInterval = Duration.ofSeconds(1);
    Duration queueGaugeInterval = Duration.ofSeconds(10);
    ObservationRegistry observationRegistry = ObservationRegistry.NOOP;

    @Nullable
    MeterRegistry meterRegistry;

    @Nullable
    DataSource dataSource;

    @Nullable
    PlatformTransactionManager transactionManager;

    @Nullable
    MessageCodec codec;

    @Nullable
    ThreadFactory threadFactory;

    RedisMqBuilder(LettuceConnectionFactory connectionFactory) {
        this.connectionFactory = connectionFactory;
    }

    /** The mapper behind the default codec, and behind the binding of stream fields. */
    public RedisMqBuilder jsonMapper(JsonMapper jsonMapper) {
        this.jsonMapper = jsonMapper;
        return this;
    }

    /** Replaces JSON. */
    public RedisMqBuilder codec(MessageCodec codec) {
        this.codec = codec;
        return this;
    }

    /** Adds a destination. */
    public RedisMqBuilder destination(DestinationSettings destination) {
        destinations.add(destination);
        return this;
    }

    /** Adds a handler. */
    public RedisMqBuilder errorHandler(MqErrorHandler handler) {
        errorHandlers.add(handler);
        return this;
    }

    /** Adds a handler. */
    public RedisMqBuilder deadLetterHandler(DeadLetterHandler handler) {
        deadLetterHandlers.add(handler);
        return this;
    }

    /** How long running handlers get to finish. */
    public RedisMqBuilder shutdownTimeout(Duration shutdownTimeout) {
        this.shutdownTimeout = within("shutdown-timeout", shutdownTimeout, Duration.ZERO);
        return this;
    }

    /** How often each listener's statistics are logged; zero for never. */
    public RedisMqBuilder statisticsInterval(Duration statisticsInterval) {
        this.statisticsInterval = within("statistics-interval", statisticsInterval, Duration.ZERO);
        return this;
    }

    /** Larger sends are refused, and larger arrivals become dead letters without leaving Redis. */
    public RedisMqBuilder maxMessageSize(int bytes) {
        require(bytes >= 1 && bytes <= LARGEST_MESSAGE, "max-message-size", bytes + " bytes", "between 1B and 128MB");
        this.maxMessageSize = bytes;
        return this;
    }

    /** The longest a send takes to succeed or fail, a full buffer included. */
    public RedisMqBuilder sendTimeout(Duration sendTimeout) {
        this.sendTimeout = within("send.timeout", sendTimeout, Duration.ofMillis(50));
        return this;
    }

    /** How many replicas must have a write before it counts as stored. */
    public RedisMqBuilder minReplicas(int minReplicas) {
        require(minReplicas >= 0, "send.min-replicas", minReplicas, "to 0 or more");
        this.minReplicas = minReplicas;
        return this;
    }

    /** Accepts a server whose eviction policy may delete whole queues. */
    public RedisMqBuilder allowEviction(boolean allowEviction) {
        this.allowEviction = allowEviction;
        return this;
    }

    /** Makes the threads that run listeners and callbacks; they may be virtual. */
    public RedisMqBuilder threadFactory(ThreadFactory threadFactory) {
        this.threadFactory = threadFactory;
        return this;
    }

    /** The database of the outbox and of {@code idempotency.store: jdbc}, both of which need spring-jdbc. */
    public RedisMqBuilder dataSource(DataSource dataSource) {
        this.dataSource = dataSource;
        return this;
    }

    /** Runs listeners with {@code idempotency.store: jdbc}. By default, plain JDBC on the data source does. */
    public RedisMqBuilder transactionManager(PlatformTransactionManager transactionManager) {
        this.transactionManager = transactionManager;
        return this;
    }

    /** Keeps {@code afterCommit} writes in a table of the data source, so that they survive a crash or an outage. */
    public RedisMqBuilder outbox(boolean enabled) {
        this.outbox = enabled;
        return this;
    }

    /** How often to look for outbox rows that another instance left behind. An instance's own leave at once. */
    public RedisMqBuilder outboxPollInterval(Duration outboxPollInterval) {
        this.outboxPollInterval = within("outbox.poll-interval", outboxPollInterval, Duration.ofMillis(10));
        return this;
    }

    /** Switches the key-expiry queue on: each key {@code <prefix><code>:<value>} with a TTL is a task. */
    public RedisMqBuilder delayKeyspace(String prefix) {
        tasks.keyspace(prefix);
        return this;
    }

    /** Stores the series at the start, or as soon as Redis answers, and again if Redis loses it. */
    public RedisMqBuilder recurring(RecurringTask task) {
        tasks.declare(task.queue(), task.id(), task);
        return this;
    }

    /** Removes the series at the start, or as soon as Redis answers. */
    public RedisMqBuilder removeRecurring(String queue, String id) {
        tasks.declare(queue, id, null);
        return this;
    }

    /** Registers the {@code redismq.*} meters. */
    public RedisMqBuilder meterRegistry(MeterRegistry meterRegistry) {
        this.meterRegistry = meterRegistry;
        return this;
    }

    /** How often Redis is asked for the {@code redismq.queue.*} gauges; zero for no such gauges. */
    public RedisMqBuilder queueGaugeInterval(Duration queueGaugeInterval) {
        this.queueGaugeInterval = within("metrics.queue-gauge-interval", queueGaugeInterval, Duration.ZERO);
        return this;
    }

    /** Observes every send and run, which carries traces and costs several times a quick message's handling. */
    public RedisMqBuilder observationRegistry(ObservationRegistry observationRegistry) {
        this.observationRegistry = observationRegistry;
        return this;
    }

    /** Connects to nothing yet. */
    public RedisMq build() {
        return new RedisMq(this);
    }

    private static Duration within(String property, Duration value, Duration least) {
        boolean valid = value.compareTo(least) >= 0 && value.toDays() <= 365;
        require(valid, property, value, "between " + least.toMillis() + "ms and a year");
        return value;
    }

    private static void require(boolean holds, String property, Object value, String range) {
        if (!holds) {
            throw new MqConfigurationException("redis-mq." + property + " is " + value + ".", "Set it " + range + ".");
        }
    }
}
