package io.redismq.internal.redis;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lettuce.core.RedisClient;
import io.lettuce.core.sentinel.api.StatefulRedisSentinelConnection;
import io.redismq.internal.spi.Timers;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Notices that Sentinel names another primary. After a failover on command the old one goes on taking writes for
 * about ten seconds, and then discards them, and nothing on its connection says so.
 */
final class SentinelWatch {

    private static final long ASK_EVERY = Duration.ofMillis(200).toNanos();

    private final RedisClient client;
    private final String name;
    private final Executor executor;
    private final Timers timers;
    private final Runnable onSwitch;
    private @Nullable StatefulRedisSentinelConnection<String, String> sentinel;
    private @Nullable String primary;
    private boolean closed;

    SentinelWatch(RedisClient client, String name, Executor executor, Timers timers, Runnable onSwitch) {
        this.client = client;
        this.name = name;
        this.executor = executor;
        this.timers = timers;
        this.onSwitch = onSwitch;
    }

    /** Asks now, and again and again until the close. */
    synchronized void ask() {
        if (closed) {
            return;
        }
        CompletableFuture<StatefulRedisSentinelConnection<String, String>> connected = sentinel != null
                ? completedFuture(sentinel)
                : CompletableFuture.supplyAsync(client::connectSentinel, executor)
                        .thenApply(this::adopt);
        connected
                .thenCompose(open -> open.async()
                        .getMasterAddrByName(name)
                        .toCompletableFuture()
                        .thenApply(Object::toString)
                        .orTimeout(2, TimeUnit.SECONDS))
                .whenCompleteAsync((address, failure) -> answered(failure == null ? address : null), executor);
    }

    synchronized CompletableFuture<Void> close() {
        closed = true;
        return disconnect();
    }

    private synchronized StatefulRedisSentinelConnection<String, String> adopt(
            StatefulRedisSentinelConnection<String, String> connection) {
        sentinel = connection;
        if (closed) {
            disconnect();
        }
        return connection;
    }

    /** @param address null if this Sentinel did not say, so that the next question goes to any that will */
    private void answered(@Nullable String address) {
        boolean switched;
        synchronized (this) {
            if (closed) {
                return;
            }
            switched = address != null && primary != null && !address.equals(primary);
            if (address == null) {
                disconnect();
            } else {
                primary = address;
            }
            timers.after(address == null ? 5 * ASK_EVERY : ASK_EVERY, this::ask);
        }
        if (switched) {
            onSwitch.run();
        }
    }

    private CompletableFuture<Void> disconnect() {
        StatefulRedisSentinelConnection<String, String> last = sentinel;
        sentinel = null;
        return last == null ? completedFuture(null) : last.closeAsync();
    }
}
