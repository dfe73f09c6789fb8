package io.redismq.setup;

import io.redismq.DelayedMessageQueue;
import io.redismq.MqListenerRegistry;
import io.redismq.QueueName;
import io.redismq.RecurringTasks;
import io.redismq.RedisMqTemplate;
import io.redismq.internal.codec.Payloads;
import io.redismq.internal.engine.Startup;
import io.redismq.internal.engine.Threads;
import io.redismq.internal.feature.delayed.CodedTasks;
import io.redismq.internal.feature.delayed.DelayedMessages;
import io.redismq.internal.feature.delayed.KeyMirror;
import io.redismq.internal.feature.delayed.KeyedTasks;
import io.redismq.internal.feature.delayed.TaskKeys;
import io.redismq.internal.feature.recurring.SeriesStore;
import io.redismq.internal.feature.recurring.Ticker;
import io.redismq.internal.redis.KeyEvents;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.send.DirectWrites;
import io.redismq.internal.spi.Chores;
import io.redismq.internal.spi.Demand;
import io.redismq.internal.spi.Fetched;
import io.redismq.internal.spi.ForwardingSource;
import io.redismq.internal.spi.Source;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Composes what is built on task queues: tasks by code, the key-expiry queue and recurring tasks. */
final class TaskFeatures {

    private final Redis redis;
    private final Chores chores;
    private final DirectWrites writes;
    private final SeriesStore series;
    private final @Nullable TaskKeys keys;
    private final @Nullable KeyMirror mirror;

    TaskFeatures(
            TaskSettings settings,
            LettuceConnectionFactory factory,
            DirectWrites writes,
            Chores chores,
            Threads threads,
            Payloads payloads) {
        this.redis = writes.redis();
        this.chores = chores;
        this.writes = writes;
        series = new SeriesStore(redis, writes, payloads);
        settings.series.forEach((name, task) -> chores.add(
                "Storing the recurring task '" + name.id() + "'",
                task.map(series::declaring).orElseGet(() -> series.retiring(name.queue(), name.id()))));
        String prefix = settings.keyPrefix;
        if (prefix == null) {
            keys = null;
            mirror = null;
        } else {
            int database = factory.isClusterAware() ? 0 : factory.getDatabase();
            keys = new TaskKeys(prefix);
            mirror = new KeyMirror(
                    redis, keys, observer -> new KeyEvents(redis, threads, threads, database, prefix, observer));
            chores.add("Subscribing to task keys", mirror.events());
            chores.add("Mirroring task keys", mirror);
        }
    }

    RecurringTasks recurringTasks() {
        return series;
    }

    DelayedMessageQueue delayedMessages(RedisMqTemplate template, MqListenerRegistry listeners) {
        CodedTasks queued = new CodedTasks.Queued(template);
        return new DelayedMessages(keys == null ? queued : new KeyedTasks(keys, writes, queued), listeners);
    }

    /** Fails the start if the server cannot serve the key-expiry queue. */
    void check(Duration limit) {
        if (mirror != null) {
            Startup.check(List.of(mirror.events().firstContact()), limit);
        }
    }

    /** While a listener reads a task queue, this instance also turns that queue's ticks and expiries into tasks. */
    Source feeding(Source source, QueueName queue) {
        return queue.kind() == QueueName.Kind.TASKS ? new Fed(source, queue) : source;
    }

    private final class Fed extends ForwardingSource {

        private final QueueName queue;
        private final List<Runnable> stops = new CopyOnWriteArrayList<>();

        Fed(Source inner, QueueName queue) {
            super(inner);
            this.queue = queue;
        }

        @Override
        public void open(Runnable wake) {
            inner.open(wake);
            stops.add(chores.add("Making the ticks of " + queue, new Ticker(redis, queue)));
            if (mirror != null) {
                stops.add(mirror.serve(queue));
            }
        }

        @Override
        public CompletableFuture<Fetched> fetch(Demand demand) {
            return inner.fetch(demand);
        }

        @Override
        public CompletableFuture<Void> close() {
            stops.forEach(Runnable::run);
            return inner.close();
        }
    }
}
