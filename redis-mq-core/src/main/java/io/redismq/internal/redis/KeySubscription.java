package io.redismq.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.primitives.Longs;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.redismq.MqConfigurationException;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.RedisFailure;
import io.redismq.internal.spi.Timers;
import io.redismq.internal.spi.Tokens;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** One connection that listens to a node's keyspace notifications, and to the times that the fleet publishes there. */
final class KeySubscription extends RedisPubSubAdapter<byte[], byte[]> {

    private static final Set<String> PROBE_EVENTS = Set.of("set", "expire", "expired");
    private static final long PROBE_LIFE = Duration.ofMillis(5).toNanos();
    // A full server refuses a script only at its first write.
    private static final String SET_PROBE = "redis.call('DEL', KEYS[1]) redis.call('SET', KEYS[1], '', 'PX', 1)";

    private final StatefulRedisPubSubConnection<byte[], byte[]> connection;
    private final Session session;
    private final String node;
    private final NodeEvents.Interest interest;
    private final NodeCommands commands;
    private final Timers timers;
    private final byte[] clockChannel;
    private final int keyOffset;
    private final String probeName = "mq:probe:" + Tokens.next();
    private final Set<String> probeEvents = ConcurrentHashMap.newKeySet();
    private final AtomicLong latestTime = new AtomicLong();

    KeySubscription(
            StatefulRedisPubSubConnection<byte[], byte[]> connection,
            String node,
            NodeEvents.Interest interest,
            NodeCommands commands,
            Timers timers) {
        this.connection = connection;
        this.node = node;
        this.interest = interest;
        this.commands = commands;
        this.timers = timers;
        session = new Session(connection, timers);
        // A Cluster passes every message to every node, and each node has its own clock.
        clockChannel = ("mq:clock:" + node).getBytes(UTF_8);
        keyOffset = interest.channelOf("").length();
    }

    Session session() {
        return session;
    }

    CompletableFuture<Void> start() {
        connection.addListener(this);
        byte[] pattern = interest.channelOf(interest.pattern()).getBytes(UTF_8);
        return confirmed(connection.async().subscribe(clockChannel))
                .thenCompose(subscribed -> catchUp())
                .thenCompose(timed -> confirmed(connection.async().psubscribe(pattern)));
    }

    /** Publishes the node's clock and hears it come back. The answer to a PING follows all that was sent before. */
    CompletableFuture<Void> catchUp() {
        return commands.send(CommandType.TIME, Session.arguments()).thenCompose(clock -> {
            long time = Long.parseLong(clock.text()) * 1_000_000 + Long.parseLong(clock.text());
            return commands.send(
                            CommandType.PUBLISH,
                            Session.arguments().add(clockChannel).add(time))
                    .thenCompose(published -> ping())
                    // Under RESP2, Lettuce hands over an answer before the messages that arrived in front of it.
                    .thenCompose(pong -> latestTime.get() < time ? ping() : completedFuture(pong))
                    .thenAccept(pong -> {
                        if (latestTime.get() < time) {
                            session.end("it listens to a server that is no longer the primary");
                            throw RedisFailure.outage(RedisFailure.Fate.NOT_RUN, "The subscription has ended");
                        }
                    });
        });
    }

    /** Lets a key of its own expire in the slot, and tells whether each kind of notification came. */
    CompletableFuture<Boolean> probe(int slot) {
        String key = Keys.partition(probeName, slot, SlotHash.SLOT_COUNT);
        probeEvents.clear();
        return confirmed(connection.async().subscribe(interest.channelOf(key).getBytes(UTF_8)))
                .thenCompose(subscribed -> commands.send(
                        CommandType.EVAL,
                        Session.arguments().add(SET_PROBE).add(1).add(key)))
                .thenCompose(set -> awaitExpiry(key))
                .thenCompose(gone -> catchUp())
                .thenApply(heard -> probeEvents.containsAll(PROBE_EVENTS));
    }

    @Override
    public void message(byte[] channel, byte[] message) {
        String text = new String(message, UTF_8);
        if (!Arrays.equals(channel, clockChannel)) {
            probeEvents.add(text);
        } else {
            latestTime.accumulateAndGet(Objects.requireNonNullElse(Longs.tryParse(text), 0L), Math::max);
        }
    }

    @Override
    public void message(byte[] pattern, byte[] channel, byte[] message) {
        byte[] key = Arrays.copyOfRange(channel, keyOffset, channel.length);
        interest.observer().happened(key, new String(message, UTF_8), node, latestTime.get());
    }

    /** Redis expires a key when it is read, and otherwise perhaps much later. */
    private CompletableFuture<Boolean> awaitExpiry(String key) {
        var pause = new CompletableFuture<Boolean>();
        timers.after(PROBE_LIFE, () -> pause.complete(true));
        return pause.thenCompose(over ->
                        commands.send(CommandType.EXISTS, Session.arguments().add(key)))
                .thenCompose(exists -> exists.flag() ? awaitExpiry(key) : completedFuture(true));
    }

    private CompletableFuture<Reply> ping() {
        return session.send(CommandType.PING, Session.arguments(), null);
    }

    private CompletableFuture<Void> confirmed(CompletionStage<Void> subscribing) {
        return subscribing
                .toCompletableFuture()
                .copy()
                .orTimeout(5, TimeUnit.SECONDS)
                .exceptionally(failure -> {
                    if (String.valueOf(failure.getMessage()).contains("NOPERM")) {
                        throw new MqConfigurationException(
                                "redis-mq.delay.keyspace.enabled needs Pub/Sub, which Redis denies to this user.",
                                "Add 'allchannels +@pubsub' to the user's ACL rules.");
                    }
                    session.end("it could not subscribe");
                    throw new CompletionException(Futures.unwrap(failure));
                });
    }
}
