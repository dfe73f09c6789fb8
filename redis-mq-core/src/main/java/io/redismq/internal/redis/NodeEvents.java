package io.redismq.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.redismq.MqConfigurationException;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.RedisFailure;
import io.redismq.internal.spi.Timers;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The subscription on one primary, replaced when it ends, and the scan that makes up for each gap. */
final class NodeEvents {

    private static final long PROBE_EVERY = Duration.ofSeconds(5).toNanos();
    private static final String FIRST_PAGE = "0";
    private static final int PAGE = 1000;

    /** @param whenLost called when a subscription has ended */
    record Interest(int database, String prefix, KeyEvents.Observer observer, Runnable whenLost) {

        String channelOf(String key) {
            return "__keyspace@" + database + "__:" + key;
        }

        String pattern() {
            return prefix.replaceAll("[*?\\[\\]\\\\]", "\\\\$0") + "*";
        }
    }

    /** Compared by identity, so that a late page cannot advance a scan that has started anew. */
    private static final class Cursor {
        private final String position;

        Cursor(String position) {
            this.position = position;
        }
    }

    private final Connections connections;
    private final String node;
    private final Interest interest;
    private final Timers timers;
    private final Link link;
    private final Map<Session, KeySubscription> subscriptions = new ConcurrentHashMap<>();
    private final AtomicReference<@Nullable Cursor> cursor = new AtomicReference<>();
    private final AtomicBoolean checking = new AtomicBoolean();
    private volatile int slot;
    private volatile long probedAt;

    NodeEvents(Connections connections, String node, Interest interest, Executor executor, Timers timers) {
        this.connections = connections;
        this.node = node;
        this.interest = interest;
        this.timers = timers;
        link = new Link(
                "keyspace notifications (" + node + ")",
                () -> CompletableFuture.supplyAsync(this::subscribe, executor),
                timers);
    }

    /** Names a slot in which a probe reaches this node. */
    void owns(int slot) {
        this.slot = slot;
    }

    CompletableFuture<KeySubscription> subscription() {
        return link.session().thenApply(session -> {
            KeySubscription subscription = subscriptions.get(session);
            if (subscription == null) {
                throw RedisFailure.outage(RedisFailure.Fate.NOT_RUN, "The subscription has ended");
            }
            return subscription;
        });
    }

    boolean isSubscribed() {
        return !subscriptions.isEmpty();
    }

    CompletableFuture<Void> catchUp() {
        return subscription().thenCompose(KeySubscription::catchUp);
    }

    /** Ends a subscription that has gone deaf. The link reports that, and subscribes again. */
    void check() {
        if (checking.compareAndSet(false, true)) {
            subscription()
                    .thenCompose(subscription -> subscription.catchUp().thenCompose(heard -> probeIfDue(subscription)))
                    .whenComplete((done, failure) -> checking.set(false));
        }
    }

    boolean isScanning() {
        return cursor.get() != null;
    }

    void rescan() {
        cursor.set(new Cursor(FIRST_PAGE));
    }

    CompletableFuture<Void> scan(Consumer<byte[]> found) {
        Cursor from = cursor.get();
        if (from == null) {
            return completedFuture(null);
        }
        var arguments = Session.arguments()
                .add(from.position)
                .add("MATCH")
                .add(interest.pattern().getBytes(UTF_8));
        return send(CommandType.SCAN, arguments.add("COUNT").add(PAGE)).thenAccept(page -> {
            String next = page.text();
            while (page.hasNext()) {
                found.accept(page.bytes());
            }
            cursor.compareAndSet(from, next.equals(FIRST_PAGE) ? null : new Cursor(next));
        });
    }

    CompletableFuture<Void> close() {
        return link.close();
    }

    /** Blocks. */
    private Session subscribe() {
        var subscription =
                new KeySubscription(connections.topology().subscriber(node), node, interest, this::send, timers);
        Session session = subscription.session();
        try {
            String advice = Futures.await(NotificationFlags.switchOn(this::send));
            Futures.await(subscription.start());
            if (!Futures.await(subscription.probe(slot))) {
                throw new MqConfigurationException(
                        "redis-mq.delay.keyspace.enabled needs keyspace notifications, but Redis (" + node
                                + ") sends too few and would not let redis-mq switch them on.",
                        advice);
            }
        } catch (RuntimeException failure) {
            session.end("it was refused");
            throw failure;
        }
        probedAt = System.nanoTime();
        subscriptions.put(session, subscription);
        session.ended().thenRun(() -> {
            subscriptions.remove(session);
            interest.whenLost().run();
        });
        rescan();
        interest.observer().subscribed();
        return session;
    }

    private CompletableFuture<Void> probeIfDue(KeySubscription subscription) {
        if (System.nanoTime() - probedAt < PROBE_EVERY) {
            return completedFuture(null);
        }
        probedAt = System.nanoTime();
        return subscription.probe(slot).thenAccept(heard -> {
            if (!heard) {
                subscription.session().end("notify-keyspace-events was changed");
            }
        });
    }

    private CompletableFuture<Reply> send(CommandType type, CommandArgs<byte[], byte[]> arguments) {
        return connections
                .session(node, Connections.Purpose.CONSUMING)
                .thenCompose(session -> session.send(type, arguments, null));
    }
}
