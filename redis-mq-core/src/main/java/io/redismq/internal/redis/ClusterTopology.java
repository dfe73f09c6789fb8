package io.redismq.internal.redis;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.cluster.models.partitions.Partitions;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import io.redismq.internal.spi.RedisFailure;
import io.redismq.internal.spi.RedisFailure.Fate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.lettuce.RedisCredentialsProviderFactory;

/**
 * A Cluster, reached through a plain connection to each node. Doorbells and {@code WAIT} belong to one socket, and
 * Lettuce's cluster connection cannot replace one node's socket without closing them all.
 */
final class ClusterTopology implements Topology {

    private static final long MIN_REFRESH_GAP = Duration.ofMillis(200).toNanos();

    private final RedisClusterClient seeds;
    private final RedisURI template;
    private final RedisClient client;
    private final Executor executor;
    private final Function<String, CompletableFuture<String>> askForNodes;
    private volatile @Nullable View view;
    private CompletableFuture<?> refresh = completedFuture(null);
    private long refreshedAt = System.nanoTime() - MIN_REFRESH_GAP;

    private record View(@Nullable String[] owners, Map<String, Integer> primaries) {}

    ClusterTopology(
            LettuceConnectionFactory factory,
            Executor executor,
            Function<String, CompletableFuture<String>> askForNodes) {
        this.seeds = (RedisClusterClient) factory.getRequiredNativeClient();
        this.template = templateOf(factory);
        this.executor = executor;
        this.askForNodes = askForNodes;
        client = RedisClient.create(seeds.getResources());
        client.setOptions(seeds.getOptions());
    }

    @Override
    public CompletableFuture<String> ownerOf(int slot) {
        String owner = knownOwner(slot);
        if (owner != null) {
            return completedFuture(owner);
        }
        return refresh().handle((done, failure) -> {
            String found = knownOwner(slot);
            if (found == null) {
                throw RedisFailure.outage(Fate.NOT_RUN, "Redis is out of reach: no known node serves slot " + slot);
            }
            return found;
        });
    }

    @Override
    public StatefulRedisConnection<byte[], byte[]> connect(String node) {
        return client.connect(ByteArrayCodec.INSTANCE, uriOf(node));
    }

    @Override
    public StatefulRedisPubSubConnection<byte[], byte[]> subscriber(String node) {
        return client.connectPubSub(ByteArrayCodec.INSTANCE, uriOf(node));
    }

    @Override
    public CompletableFuture<Map<String, Integer>> primaries() {
        return refresh().handle((done, failure) -> {
            View known = view;
            if (known == null) {
                throw RedisFailure.outage(Fate.NOT_RUN, "Redis is out of reach: no node of the Cluster answers");
            }
            return known.primaries();
        });
    }

    private RedisURI uriOf(String node) {
        int colon = node.lastIndexOf(':');
        return RedisURI.builder(template)
                .withHost(node.substring(0, colon))
                .withPort(Integer.parseInt(node.substring(colon + 1)))
                .build();
    }

    @Override
    public void doubt() {
        refresh();
    }

    @Override
    public void close() {
        client.shutdownAsync();
    }

    private @Nullable String knownOwner(int slot) {
        View known = view;
        return known == null ? null : known.owners()[slot];
    }

    private synchronized CompletableFuture<?> refresh() {
        if (refresh.isDone() && System.nanoTime() - refreshedAt >= MIN_REFRESH_GAP) {
            refreshedAt = System.nanoTime();
            refresh = CompletableFuture.runAsync(this::reload, executor).orTimeout(5, TimeUnit.SECONDS);
        }
        return refresh;
    }

    /** Asks our own connections first, which give up on a silent node far sooner than Lettuce's refresh does. */
    private void reload() {
        View known = view;
        if (known != null) {
            List<String> candidates = new ArrayList<>(known.primaries().keySet());
            Collections.shuffle(candidates);
            for (String node : candidates) {
                String nodes = askForNodes.apply(node).exceptionally(away -> "").join();
                if (nodes.lines().count() > 1) {
                    view = viewOf(ClusterPartitionParser.parse(nodes));
                    return;
                }
            }
            seeds.refreshPartitions();
        }
        view = viewOf(seeds.getPartitions());
    }

    /** From the factory's settings, since the addresses that Lettuce discovers may lack credentials and TLS. */
    private static RedisURI templateOf(LettuceConnectionFactory factory) {
        LettuceClientConfiguration settings = factory.getClientConfiguration();
        RedisURI.Builder uri = RedisURI.Builder.redis("localhost")
                .withSsl(settings.isUseSsl())
                .withVerifyPeer(settings.getVerifyMode())
                .withStartTls(settings.isStartTls())
                .withTimeout(settings.getCommandTimeout());
        settings.getClientName().ifPresent(uri::withClientName);
        Optional.ofNullable(settings.getRedisCredentialsProviderFactory()
                        .orElseGet(() -> new RedisCredentialsProviderFactory() {})
                        .createCredentialsProvider(requireNonNull(factory.getClusterConfiguration())))
                .ifPresent(uri::withAuthentication);
        return uri.build();
    }

    private static View viewOf(Partitions partitions) {
        @Nullable String[] owners = new String[SlotHash.SLOT_COUNT];
        Map<String, Integer> primaries = new HashMap<>();
        for (RedisClusterNode node : partitions) {
            if (node.is(RedisClusterNode.NodeFlag.UPSTREAM) && !node.hasNoSlots() && node.getUri() != null) {
                String address = node.getUri().getHost() + ":" + node.getUri().getPort();
                primaries.put(address, node.getSlots().get(0));
                node.forEachSlot(slot -> owners[slot] = address);
            }
        }
        return new View(owners, primaries);
    }
}
