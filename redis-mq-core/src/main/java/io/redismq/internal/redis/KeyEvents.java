package io.redismq.internal.redis;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.collect.Lists;
import io.redismq.internal.spi.Chore;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.RedisFailure;
import io.redismq.internal.spi.Timers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps a subscription to the keyspace notifications of one prefix on every primary. */
public final class KeyEvents implements Chore {

    private static final Duration CHECK_EVERY = Duration.ofSeconds(1);

    /** Hears of keys on I/O threads. */
    public interface Observer {

        /**
         * Reports one notification. They carry no time, so the fleet publishes the node's clock between them.
         *
         * @param after the latest time that was published on the node before it, in microseconds
         */
        void happened(byte[] key, String event, String node, long after);

        /** A node has a new subscription, so it has keys to scan. */
        void subscribed();
    }

    private final Redis redis;
    private final Executor executor;
    private final Timers timers;
    private final NodeEvents.Interest interest;
    private final Map<String, NodeEvents> nodes = new ConcurrentHashMap<>();
    private volatile @Nullable Runnable wake;

    public KeyEvents(Redis redis, Executor executor, Timers timers, int database, String prefix, Observer observer) {
        this.redis = redis;
        this.executor = executor;
        this.timers = timers;
        interest = new NodeEvents.Interest(database, prefix, observer, this::checkSoon);
    }

    @Override
    public void open(Runnable wake) {
        this.wake = wake;
    }

    /** Waits for no node, so that a silent one does not hold up the others. */
    @Override
    public CompletableFuture<Duration> pass() {
        return follow().thenApply(current -> {
            current.forEach(NodeEvents::check);
            return current.stream().allMatch(NodeEvents::isSubscribed) ? CHECK_EVERY : RedisFailure.RETRY_AFTER;
        });
    }

    @Override
    public void close() {
        List<NodeEvents> last;
        synchronized (this) {
            wake = null;
            last = List.copyOf(nodes.values());
            nodes.clear();
        }
        // Lettuce warns of a connection that is still closing when its client shuts down.
        Futures.awaitEnd(Futures.all(last.stream().map(NodeEvents::close).toList()), Duration.ofSeconds(1));
    }

    /** Completes once every primary is subscribed to, or with what stands in the way. */
    public CompletableFuture<Void> firstContact() {
        return follow().thenCompose(current -> Futures.all(Lists.transform(current, NodeEvents::subscription)));
    }

    public CompletableFuture<String> ownerOf(Keys keys) {
        return Futures.attempt(() -> redis.connections().topology().ownerOf(keys.slot()));
    }

    public boolean isPrimary(String node) {
        return nodes.containsKey(node);
    }

    /** Publishes the node's clock, and completes once the observer has heard everything that came before. */
    public CompletableFuture<Void> catchUp(String node) {
        NodeEvents events = nodes.get(node);
        if (events == null) {
            checkSoon();
            return failedFuture(RedisFailure.outage(RedisFailure.Fate.NOT_RUN, "No subscription on " + node + " yet"));
        }
        return events.catchUp();
    }

    /** Takes one step of each unfinished scan. */
    public CompletableFuture<Void> scan(Consumer<byte[]> found) {
        return Futures.all(nodes.values().stream().map(node -> node.scan(found)).toList());
    }

    public boolean isScanning() {
        return nodes.values().stream().anyMatch(NodeEvents::isScanning);
    }

    /** Starts every scan anew. */
    public void rescan() {
        nodes.values().forEach(NodeEvents::rescan);
    }

    private CompletableFuture<List<NodeEvents>> follow() {
        return Futures.attempt(() -> {
            Connections connections = redis.connections();
            return connections.topology().primaries().thenApply(primaries -> adopt(connections, primaries));
        });
    }

    private synchronized List<NodeEvents> adopt(Connections connections, Map<String, Integer> primaries) {
        if (wake == null) {
            return List.of();
        }
        for (String node : List.copyOf(nodes.keySet())) {
            if (!primaries.containsKey(node)) {
                requireNonNull(nodes.remove(node)).close();
            }
        }
        primaries.forEach((node, slot) -> nodes.computeIfAbsent(
                        node, name -> new NodeEvents(connections, name, interest, executor, timers))
                .owns(slot));
        return List.copyOf(nodes.values());
    }

    private void checkSoon() {
        Runnable action = wake;
        if (action != null) {
            action.run();
        }
    }
}
