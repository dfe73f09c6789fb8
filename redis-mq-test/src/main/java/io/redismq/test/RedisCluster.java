package io.redismq.test;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.MigrateArgs;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.cluster.models.partitions.Partitions;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** A real Cluster of three append-only primaries, with or without a replica each. A shard is named by any of its keys. */
public final class RedisCluster implements RedisDeployment {

    private static final int SHARDS = 3;

    private final ServerGroup group;
    private final ServerSettings settings;
    private final List<RedisServer> nodes;
    private final SharedFactory factory = new SharedFactory();

    private RedisCluster(ServerGroup group, ServerSettings settings, int nodeCount) {
        checkArgument(settings.database() == 0, "A Cluster has only database 0");
        this.group = group;
        this.settings = settings;
        nodes = group.start(
                nodeCount,
                settings.member(
                        "cluster-enabled yes",
                        // Any shorter, and a loaded machine fails over by itself.
                        "cluster-node-timeout 2000",
                        "cluster-replica-validity-factor 0"));
        assignSlots();
        introduceNodes();
        attachReplicas();
    }

    /** Starts three primaries, and returns when every slot is served. */
    public static RedisCluster start() {
        return start(RedisServer.builder());
    }

    public static RedisCluster start(RedisServer.Builder nodes) {
        return ServerGroup.form(group -> new RedisCluster(group, nodes.settings(), SHARDS));
    }

    /** Starts three primaries with a replica each, and returns when any of them could fail over. */
    public static RedisCluster startWithReplicas() {
        return startWithReplicas(RedisServer.builder());
    }

    public static RedisCluster startWithReplicas(RedisServer.Builder nodes) {
        return ServerGroup.form(group -> new RedisCluster(group, nodes.settings(), 2 * SHARDS));
    }

    public List<RedisServer> primaries() {
        return nodes.stream().filter(ServerGroup::isPrimary).toList();
    }

    /** The running primary that serves the key. */
    public RedisServer primaryOf(String key) {
        return primaries().stream()
                .filter(node -> serves(viewOf(node), node, slotOf(key)))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("No running primary serves the key " + key));
    }

    public RedisServer replicaOf(String key) {
        checkState(nodes.size() > SHARDS, "This Cluster has no replicas; use startWithReplicas()");
        return partnerOf(primaryOf(key));
    }

    /** Waits until the key's replica has every write made so far. */
    public void awaitReplication(String key) {
        ServerGroup.awaitReplication(replicaOf(key), primaryOf(key));
    }

    /** Has the key's primary and replica swap roles with {@code CLUSTER FAILOVER}, which loses no write. */
    public void failOver(String key) {
        RedisServer old = primaryOf(key);
        RedisServer promoted = replicaOf(key);
        awaitReplication(key);
        promoted.commands().clusterFailover(false);
        awaitOwner(promoted, slotOf(key));
        awaitStandby(old);
    }

    /**
     * Kills the key's primary with SIGKILL and leaves the Cluster to notice. Writes that were not yet replicated are
     * lost. Returns when the old primary is back as a replica.
     */
    public void killAndFailOver(String key) {
        RedisServer old = primaryOf(key);
        RedisServer promoted = replicaOf(key);
        old.kill();
        awaitOwner(promoted, slotOf(key));
        old.restart();
        awaitStandby(old);
    }

    /** Moves the key's slot to another primary, one key at a time. */
    public void migrateSlot(String key) {
        migrateSlot(key, moved -> {});
    }

    /** Like {@link #migrateSlot(String)}, with a call after each key, while the slot is split between two nodes. */
    public void migrateSlot(String key, Consumer<String> afterEachKey) {
        int slot = slotOf(key);
        List<RedisServer> primaries = primaries();
        RedisServer source = primaryOf(key);
        RedisServer target = primaries.get((primaries.indexOf(source) + 1) % primaries.size());
        target.commands().clusterSetSlotImporting(slot, idOf(source));
        source.commands().clusterSetSlotMigrating(slot, idOf(target));
        while (source.commands().clusterCountKeysInSlot(slot) > 0) {
            for (String next : source.commands().clusterGetKeysInSlot(slot, 100)) {
                MigrateArgs<String> arguments = MigrateArgs.Builder.key(next);
                if (settings.password() != null) {
                    arguments.auth(settings.password());
                }
                source.commands().migrate(target.host(), target.port(), 0, Poll.PATIENCE.toMillis(), arguments);
                afterEachKey.accept(next);
            }
        }
        // The target goes first, or the two would redirect clients to each other.
        target.commands().clusterSetSlotNode(slot, idOf(target));
        primaries.forEach(primary -> primary.commands().clusterSetSlotNode(slot, idOf(target)));
        awaitOwner(target, slot);
    }

    @Override
    public LettuceConnectionFactory connectionFactory() {
        return factory.of(this);
    }

    @Override
    public Map<String, String> properties() {
        return settings.properties(Map.of(ConnectionProperties.CLUSTER_NODES, ConnectionProperties.addresses(nodes)));
    }

    @Override
    public List<Integer> primaryPorts() {
        return primaries().stream().map(RedisServer::port).toList();
    }

    @Override
    public void close() {
        factory.destroy();
        group.close();
    }

    private void assignSlots() {
        for (int shard = 0; shard < SHARDS; shard++) {
            IntStream slots =
                    IntStream.range(SlotHash.SLOT_COUNT * shard / SHARDS, SlotHash.SLOT_COUNT * (shard + 1) / SHARDS);
            nodes.get(shard).commands().clusterAddSlots(slots.toArray());
        }
    }

    /** Distinct epochs, and a meeting of every pair, spare rounds of gossip. */
    private void introduceNodes() {
        for (int i = 0; i < nodes.size(); i++) {
            RedisServer node = nodes.get(i);
            node.commands().clusterSetConfigEpoch(i + 1L);
            nodes.subList(0, i).forEach(other -> node.commands().clusterMeet(other.host(), other.port()));
        }
    }

    private void attachReplicas() {
        List<RedisServer> replicas = nodes.subList(SHARDS, nodes.size());
        for (RedisServer replica : replicas) {
            String primary = idOf(partnerOf(replica));
            Poll.until(
                    "a replica has met its primary",
                    () -> "OK".equals(replica.commands().clusterReplicate(primary)));
        }
        replicas.forEach(this::awaitStandby);
        awaitViews("every slot is served", view -> view.size() == nodes.size());
    }

    private void awaitOwner(RedisServer owner, int slot) {
        awaitViews("slot " + slot + " is on port " + owner.port(), view -> serves(view, owner, slot));
    }

    private void awaitStandby(RedisServer replica) {
        String id = idOf(replica);
        String primary = idOf(partnerOf(replica));
        awaitViews("port " + replica.port() + " is a healthy replica", view -> {
            RedisClusterNode node = view.getPartitionByNodeId(id);
            return node != null
                    && Objects.equals(node.getSlaveOf(), primary)
                    && !node.is(RedisClusterNode.NodeFlag.FAIL);
        });
        ServerGroup.awaitReplication(replica, partnerOf(replica));
    }

    private void awaitViews(String goal, Predicate<Partitions> reached) {
        Poll.until(
                "all running nodes agree that " + goal,
                () -> nodes.stream()
                        .filter(RedisServer::isRunning)
                        .allMatch(node -> node.commands().clusterInfo().contains("cluster_state:ok")
                                && reached.test(viewOf(node))));
    }

    /** The other node of the same shard. Failovers swap roles only within such a pair. */
    private RedisServer partnerOf(RedisServer node) {
        return nodes.get((nodes.indexOf(node) + SHARDS) % nodes.size());
    }

    private static boolean serves(Partitions view, RedisServer node, int slot) {
        RedisClusterNode described = view.getPartitionByNodeId(idOf(node));
        return described != null && described.hasSlot(slot);
    }

    private static Partitions viewOf(RedisServer node) {
        return ClusterPartitionParser.parse(node.commands().clusterNodes());
    }

    private static String idOf(RedisServer node) {
        return node.commands().clusterMyId();
    }

    private static int slotOf(String key) {
        return SlotHash.getSlot(key.getBytes(UTF_8));
    }
}
