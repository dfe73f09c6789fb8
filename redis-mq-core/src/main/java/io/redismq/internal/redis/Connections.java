package io.redismq.internal.redis;

import static java.util.Objects.requireNonNull;

import io.lettuce.core.RedisClient;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.protocol.CommandType;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.RedisFailure;
import io.redismq.internal.spi.RedisFailure.Fate;
import io.redismq.internal.spi.Timers;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** The library's own connections from one opening to the next close: two for each node, made when first used. */
final class Connections {

    /** Sends have their own connection, so that large ones and {@code WAIT} hold up no lease. */
    enum Purpose {
        CONSUMING,
        SENDING
    }

    private record Route(String node, Purpose purpose) {}

    private final Map<Route, Link> links = new ConcurrentHashMap<>();
    private final Topology topology;
    private final Executor executor;
    private final Timers timers;
    private final boolean allowEviction;
    private final @Nullable SentinelWatch sentinel;
    private volatile boolean closed;

    Connections(LettuceConnectionFactory factory, Executor executor, Timers timers, boolean allowEviction) {
        this.executor = executor;
        this.timers = timers;
        this.allowEviction = allowEviction;
        var client = factory.getRequiredNativeClient();
        topology = client instanceof RedisClusterClient
                ? new ClusterTopology(factory, executor, this::clusterNodes)
                : new SingleTopology((RedisClient) client);
        RedisSentinelConfiguration set = factory.getSentinelConfiguration();
        sentinel = set == null
                ? null
                : new SentinelWatch(
                        (RedisClient) client,
                        requireNonNull(requireNonNull(set.getMaster()).getName()),
                        executor,
                        timers,
                        () -> links.values().forEach(link -> link.drop("Sentinel names another primary")));
        if (sentinel != null) {
            sentinel.ask();
        }
    }

    Topology topology() {
        return topology;
    }

    CompletableFuture<Session> session(String node, Purpose purpose) {
        Link link = links.computeIfAbsent(new Route(node, purpose), this::link);
        if (closed) {
            link.close();
        }
        return link.session();
    }

    void close() {
        closed = true;
        // Lettuce warns of a connection that is still closing when its client shuts down.
        Futures.awaitEnd(
                Futures.all(Stream.concat(
                                links.values().stream().map(Link::close),
                                Stream.ofNullable(sentinel).map(SentinelWatch::close))
                        .toList()),
                Duration.ofSeconds(1));
        topology.close();
    }

    private Link link(Route route) {
        String name = route.purpose().name().toLowerCase(Locale.ROOT) + " (" + route.node() + ")";
        return new Link(name, () -> CompletableFuture.supplyAsync(() -> open(route), executor), timers);
    }

    private Session open(Route route) {
        var session = new Session(topology.connect(route.node()), timers);
        try {
            if (!allowEviction) {
                Futures.await(EvictionCheck.run(session));
            }
            if (route.purpose() == Purpose.CONSUMING) {
                session.track().join();
            }
            if (session.ended().isDone()) {
                throw RedisFailure.outage(Fate.NOT_RUN, session.ended().join());
            }
            return session;
        } catch (RuntimeException failure) {
            session.end("it was refused");
            throw failure;
        }
    }

    private CompletableFuture<String> clusterNodes(String node) {
        return session(node, Purpose.CONSUMING)
                .thenCompose(session ->
                        session.send(CommandType.CLUSTER, Session.arguments().add("NODES"), null))
                .thenApply(Reply::text);
    }
}
