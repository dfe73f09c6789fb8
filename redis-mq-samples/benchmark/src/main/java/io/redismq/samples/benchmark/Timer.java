package io.redismq.samples.benchmark;

import static io.redismq.samples.benchmark.Backlog.KEY;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.redismq.Task;
import io.redismq.TaskQueue;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.redisson.Redisson;
import org.redisson.api.RBlockingQueue;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;

/** A way to be called back later. Each task is a text that begins with its due time, in epoch milliseconds. */
record Timer(Consumer<List<String>> scheduler, Runnable closer) implements AutoCloseable {

    static String task(int id, long dueMillis) {
        return Strings.padEnd(dueMillis + ":" + id + ":", Reading.BYTES, 'x');
    }

    static Instant due(String task) {
        return Instant.ofEpochMilli(Long.parseLong(task, 0, task.indexOf(':'), 10));
    }

    static Timer ours(Bench bench, Consumer<String> fired) {
        var listener = new Listeners.Text(task -> fired.accept((String) task));
        var application = Application.listening(bench, listener, Backlog.TASKS.source);
        TaskQueue queue = application.mq().tasks(KEY);
        return new Timer(
                tasks -> queue.scheduleAll(Lists.transform(
                        tasks, task -> Task.of(task.substring(0, task.lastIndexOf(':')), task, due(task)))),
                application::close);
    }

    /** Keys with a TTL, and a bare Lettuce subscription to their expiry. */
    static Timer expiryEvents(Bench bench, Consumer<String> fired) {
        bench.redis().configSet("notify-keyspace-events", "Ex");
        var connection = bench.peers.lettuce().connectPubSub();
        connection.addListener(new RedisPubSubAdapter<>() {
            @Override
            public void message(String channel, String key) {
                fired.accept(key);
            }
        });
        connection.sync().subscribe("__keyevent@0__:expired");
        String setAll = "for _, key in ipairs(KEYS) do redis.call('SET', key, '', 'PXAT', key:match('%d+')) end";
        return new Timer(
                // The key has no room for a payload, so it is only the due time and the id.
                tasks -> bench.redis()
                        .eval(
                                setAll,
                                ScriptOutputType.VALUE,
                                tasks.stream()
                                        .map(task -> task.substring(0, task.lastIndexOf(':')))
                                        .toArray(String[]::new)),
                () -> {
                    connection.close();
                    bench.redis().configSet("notify-keyspace-events", "");
                });
    }

    /** The delayed queue is deprecated, but its successor is only in Redisson's paid edition. */
    @SuppressWarnings("deprecation")
    static Timer redisson(Bench bench, Consumer<String> fired) {
        var config = new Config();
        config.useSingleServer().setAddress("redis://" + bench.server.host() + ":" + bench.server.port());
        RedissonClient client = Redisson.create(config);
        RBlockingQueue<String> queue = client.getBlockingQueue(KEY, StringCodec.INSTANCE);
        var delayed = client.getDelayedQueue(queue);
        ExecutorService takers = Executors.newCachedThreadPool();
        for (int i = 0; i < 32; i++) {
            takers.submit(() -> {
                while (true) {
                    fired.accept(queue.take());
                }
            });
        }
        return new Timer(
                tasks -> tasks.stream()
                        .map(task -> delayed.offerAsync(
                                task,
                                Math.max(0, due(task).toEpochMilli() - System.currentTimeMillis()),
                                TimeUnit.MILLISECONDS))
                        .toList()
                        .forEach(offer -> offer.toCompletableFuture().join()),
                () -> {
                    takers.shutdownNow();
                    delayed.destroy();
                    client.shutdown();
                });
    }

    @Override
    public void close() {
        closer.run();
    }
}
