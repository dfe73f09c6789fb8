package io.redismq.setup;

import io.redismq.DelayedMessageQueue;
import io.redismq.MqListenerRegistry;
import io.redismq.QueueName;
import io.redismq.RecurringTasks;
import io.redismq.RedisMqTemplate;
import io.redismq.internal.codec.Payloads;
import io.redismq.internal.engine.Startup;
import io.redismq.internal.engine.Threads;
import io.redismq.internal.feature.delayed.DelayedMessages;
import io.redismq.internal.feature.delayed.KeyExpiryQueue;
import io.redismq.internal.feature.recurring.SeriesStore;
import io.redismq.internal.feature.recurring.Ticker;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.send.DirectWrites;
import io.redismq.internal.send.SendLimits;
import io.redismq.internal.spi.Chores;
import io.redismq.internal.spi.Source;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Composes what is built on task queues: tasks by code, the key-expiry queue and recurring tasks. */
final class TaskFeatures {

    private final Redis redis;
    private final Chores chores;
    private final SeriesStore series;
    private final @Nullable KeyExpiryQueue keyExpiry;

    TaskFeatures(
            RedisMqBuilder settings,
            Redis redis,
            SendLimits limits,
            Payloads payloads,
            Chores chores,
            Threads threads) {
        this.redis = redis;
        this.chores = chores;
        var writes = new DirectWrites(redis, limits);

        series = new SeriesStore(redis, writes, payloads);
        settings.tasks.series.forEach((name, task) -> chores.add(
                "Storing the recurring task '" + name.id() + "'",
                task.map(series::declaring).orElseGet(() -> series.retiring(name.queue(), name.id()))));

        String prefix = settings.tasks.keyPrefix;
        LettuceConnectionFactory factory = settings.connectionFactory;
        int database = factory.isClusterAware() ? 0 : factory.getDatabase();
        keyExpiry =
                prefix == null ? null : new KeyExpiryQueue(redis, writes, chores, threads, threads, database, prefix);
    }

    RecurringTasks recurringTasks() {
        return series;
    }

    DelayedMessageQueue delayedMessages(RedisMqTemplate template, MqListenerRegistry listeners) {
        return new DelayedMessages(template, listeners, keyExpiry);
    }

    /** Fails the start if the server cannot serve the key-expiry queue. */
    void check(Duration limit) {
        if (keyExpiry != null) {
            Startup.check(List.of(keyExpiry.firstContact()), limit);
        }
    }

    /** While a listener reads a task queue, this instance also turns that queue's ticks and expiries into tasks. */
    Source feeding(Source source, QueueName queue) {
        return queue.kind() == QueueName.Kind.TASKS ? new FedSource(source, () -> startFeeding(queue)) : source;
    }

    private List<Runnable> startFeeding(QueueName queue) {
        Runnable ticks = chores.add("Making the ticks of " + queue, new Ticker(redis, queue));
        return keyExpiry == null ? List.of(ticks) : List.of(ticks, keyExpiry.serve(queue));
    }
}
