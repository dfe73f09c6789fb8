package io.redismq.setup;

import io.redismq.DelayedMessageQueue;
import io.redismq.IdempotencyGuard;
import io.redismq.MqListenerRegistry;
import io.redismq.RecurringTasks;
import io.redismq.RedisMqAdmin;
import io.redismq.RedisMqTemplate;
import io.redismq.internal.codec.Payloads;
import io.redismq.internal.engine.Alerts;
import io.redismq.internal.engine.ChoreRunner;
import io.redismq.internal.engine.Engine;
import io.redismq.internal.engine.Startup;
import io.redismq.internal.engine.StatisticsLog;
import io.redismq.internal.engine.Threads;
import io.redismq.internal.feature.admin.Admin;
import io.redismq.internal.feature.guard.RedisGuard;
import io.redismq.internal.feature.health.ConnectionProbe;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.send.Router;
import io.redismq.internal.send.SendLimits;
import io.redismq.internal.send.Template;
import io.redismq.internal.store.Destinations;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * One instance of the library.
 *
 * <pre>{@code
 * try (RedisMq mq = RedisMq.builder(connectionFactory).build()) {
 *     mq.listeners().register(ListenerSettings.builder("jobs").list("jobs").build(), String.class, this::run);
 *     mq.start();
 *     mq.template().list("jobs").send("hello");
 * }
 * }</pre>
 */
public final class RedisMq implements AutoCloseable {

    private static final Duration FIRST_CONTACT = Duration.ofSeconds(4);

    private final Threads threads;
    private final Redis redis;
    private final ChoreRunner chores;
    private final Destinations destinations;
    private final Router router;
    private final Transactions transactions;
    private final TaskFeatures tasks;
    private final Engine engine;
    private final RedisGuard guard;
    private final RedisMqTemplate template;
    private final MqListenerRegistry listeners;
    private final DelayedMessageQueue delayedMessages;
    private final RedisMqAdmin admin;

    RedisMq(RedisMqBuilder settings) {
        threads = new Threads(settings.threadFactory);
        redis = new Redis(settings.connectionFactory, threads, threads, settings.allowEviction);
        chores = new ChoreRunner(threads);
        destinations = new Destinations(redis, chores, settings.destinations);
        var payloads = new Payloads(settings.jsonMapper, settings.codec);

        var limits = new SendLimits(settings.sendTimeout, settings.maxMessageSize, settings.minReplicas);
        router = new Router(redis, destinations, limits, threads);
        var monitoring = new Monitoring(settings, threads);
        transactions = new Transactions(settings, router, monitoring.counted(router), chores, threads);
        template = new Template(monitoring.observed(transactions.sink()), payloads, redis, destinations, threads);

        var alerts = new Alerts(List.copyOf(settings.errorHandlers), List.copyOf(settings.deadLetterHandlers));
        engine = new Engine(threads, alerts, settings.maxMessageSize, settings.shutdownTimeout);
        guard = new RedisGuard(redis, chores, threads);
        tasks = new TaskFeatures(settings, redis, limits, payloads, chores, threads);
        var sources = new Sources(redis, destinations, guard, tasks, threads, settings.maxMessageSize);
        listeners = new Registry(engine, sources, payloads, transactions, monitoring);
        delayedMessages = tasks.delayedMessages(template, listeners);
        admin = new Admin(redis, listeners, destinations, chores, threads, settings.maxMessageSize);
        monitoring.gaugeQueues(admin, chores);
        if (!settings.statisticsInterval.isZero()) {
            chores.add("Logging statistics", new StatisticsLog(engine, settings.statisticsInterval, threads));
        }
    }

    /** The library opens its own connections with the factory's settings, and never changes or stops the factory. */
    public static RedisMqBuilder builder(LettuceConnectionFactory connectionFactory) {
        return new RedisMqBuilder(connectionFactory);
    }

    public RedisMqTemplate template() {
        return template;
    }

    public MqListenerRegistry listeners() {
        return listeners;
    }

    public RedisMqAdmin admin() {
        return admin;
    }

    public DelayedMessageQueue delayedMessages() {
        return delayedMessages;
    }

    public RecurringTasks recurringTasks() {
        return tasks.recurringTasks();
    }

    public IdempotencyGuard idempotencyGuard() {
        return guard;
    }

    /** Why Redis is out of reach, if it is. Asks Redis, and waits two seconds at most. */
    public Optional<String> connectionProblem() {
        return new ConnectionProbe(redis, destinations).problem();
    }

    /** {@link #open()}, then {@link #startListeners()}. */
    public void start() {
        open();
        startListeners();
    }

    /** Starts the background work, such as delivering delayed sends, and allows sending again after a close. */
    public void open() {
        transactions.open();
        redis.open();
        router.open();
        chores.open();
    }

    /**
     * Starts the listeners that start by themselves. If Redis is away they catch up when it returns.
     *
     * @throws io.redismq.MqConfigurationException if Redis may evict queues, or the fleet disagrees on partitions
     */
    public void startListeners() {
        Startup.check(
                destinations.declared().stream()
                        .map(declared -> destinations.get(declared.queue()).beforeReading())
                        .toList(),
                FIRST_CONTACT);
        tasks.check(FIRST_CONTACT);
        engine.start();
    }

    /** Gives back what has not started, and waits up to the shutdown timeout for the rest. Sending still works. */
    public void stopListeners() {
        engine.stop();
    }

    /**
     * Stops the listeners, finishes the sends under way, and ends the library's connections and threads. Called from
     * a listener, it returns at once and finishes after that listener has.
     */
    @Override
    public void close() {
        stopListeners();
        if (engine.includesCaller()) {
            var closer = new Thread(this::close, "redis-mq-closer");
            closer.setDaemon(false);
            closer.start();
            return;
        }
        transactions.close();
        chores.close();
        router.close();
        redis.close();
        threads.close();
    }
}
