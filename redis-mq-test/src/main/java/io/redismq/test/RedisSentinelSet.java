package io.redismq.test;

import io.lettuce.core.sentinel.api.sync.RedisSentinelCommands;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** A primary and its replica, both append-only, watched by three real Sentinels. */
public final class RedisSentinelSet implements RedisDeployment {

    private static final String NAME = "redis-mq";
    private static final int SENTINELS = 3;

    private final ServerGroup group;
    private final ServerSettings settings;
    private final List<RedisServer> nodes;
    private final List<RedisServer> sentinels;
    private final SharedFactory factory = new SharedFactory();

    private RedisSentinelSet(ServerGroup group, ServerSettings settings) {
        this.group = group;
        this.settings = settings;
        RedisServer primary = group.start(settings.member());
        RedisServer replica = group.start(settings.member(replicaOf(primary)));
        nodes = List.of(primary, replica);
        // Sentinels look for replicas at once, and then only every ten seconds.
        ServerGroup.awaitReplication(replica, primary);
        sentinels = group.start(SENTINELS, settings.sentinel(monitoring(primary, settings)));
        awaitSentinels(
                "they know each other",
                sentinel -> Integer.toString(SENTINELS - 1)
                        .equals(sentinel.master(NAME).get("num-other-sentinels")));
        awaitStandby(replica);
    }

    /** Starts a set, and returns when it could fail over. */
    public static RedisSentinelSet start() {
        return start(RedisServer.builder());
    }

    /** Starts a set whose primary and replica are as described. The Sentinels themselves take no password. */
    public static RedisSentinelSet start(RedisServer.Builder nodes) {
        return ServerGroup.form(group -> new RedisSentinelSet(group, nodes.settings()));
    }

    /** The primary, according to the Sentinels. */
    public RedisServer primary() {
        RedisSentinelCommands<String, String> sentinel =
                sentinels.get(0).admin().sentinelCommands();
        return describes(sentinel.master(NAME), nodes.get(0)) ? nodes.get(0) : nodes.get(1);
    }

    public RedisServer replica() {
        return otherThan(primary());
    }

    /** Waits until the replica has every write made so far. */
    public void awaitReplication() {
        RedisServer primary = primary();
        ServerGroup.awaitReplication(otherThan(primary), primary);
    }

    /**
     * Fails over as for maintenance: stops the primary cleanly and has the replica promoted at once. Returns when the
     * old primary is back as a replica.
     */
    public void failOver() {
        RedisServer old = primary();
        awaitReplication();
        // Left running, it would take writes for some seconds after the promotion, and lose them.
        old.stop();
        promoteReplica();
        rejoinAfterPromotion(old);
    }

    /** Runs {@code SENTINEL FAILOVER} and returns once it has begun. The old primary is left as it is. */
    public void promoteReplica() {
        RedisServer old = primary();
        RedisSentinelCommands<String, String> sentinel =
                sentinels.get(0).admin().sentinelCommands();
        Poll.until(
                "a failover has begun",
                () -> !describes(sentinel.master(NAME), old) || "OK".equals(sentinel.failover(NAME)));
    }

    /**
     * Kills the primary with SIGKILL and leaves the Sentinels to notice. Writes that were not yet replicated are lost.
     * Returns when the old primary is back as a replica.
     */
    public void killAndFailOver() {
        RedisServer old = primary();
        old.kill();
        rejoinAfterPromotion(old);
    }

    @Override
    public LettuceConnectionFactory connectionFactory() {
        return factory.of(this);
    }

    @Override
    public Map<String, String> properties() {
        return settings.properties(Map.of(
                ConnectionProperties.SENTINEL_MASTER,
                NAME,
                ConnectionProperties.SENTINEL_NODES,
                ConnectionProperties.addresses(sentinels)));
    }

    @Override
    public List<Integer> primaryPorts() {
        return List.of(primary().port());
    }

    @Override
    public void close() {
        factory.destroy();
        group.close();
    }

    private void rejoinAfterPromotion(RedisServer old) {
        RedisServer promoted = otherThan(old);
        awaitSentinels("they name the new primary", sentinel -> describes(sentinel.master(NAME), promoted));
        old.configure(List.of(replicaOf(promoted)));
        old.restart();
        ServerGroup.awaitReplication(old, promoted);
        awaitStandby(old);
    }

    private void awaitStandby(RedisServer replica) {
        awaitSentinels(
                "they could promote the replica",
                sentinel -> sentinel.replicas(NAME).stream()
                        .anyMatch(report -> describes(report, replica)
                                && "slave".equals(report.get("flags"))
                                && "ok".equals(report.get("master-link-status"))));
    }

    private void awaitSentinels(String goal, Predicate<RedisSentinelCommands<String, String>> reached) {
        Poll.until(
                "the Sentinels agree and " + goal,
                () -> sentinels.stream()
                        .map(sentinel -> sentinel.admin().sentinelCommands())
                        .allMatch(reached));
    }

    private RedisServer otherThan(RedisServer node) {
        return nodes.get(1 - nodes.indexOf(node));
    }

    private static boolean describes(Map<String, String> report, RedisServer node) {
        return Integer.toString(node.port()).equals(report.get("port"));
    }

    private static String replicaOf(RedisServer primary) {
        return "replicaof " + primary.host() + " " + primary.port();
    }

    private static List<String> monitoring(RedisServer primary, ServerSettings settings) {
        List<String> lines = new ArrayList<>(List.of(
                "sentinel monitor " + NAME + " " + primary.host() + " " + primary.port() + " 2",
                // Any shorter, and a loaded machine fails over by itself.
                "sentinel down-after-milliseconds " + NAME + " 2000",
                "sentinel failover-timeout " + NAME + " 3000"));
        if (settings.password() != null) {
            lines.add(ServerSettings.directive("sentinel auth-pass", NAME, settings.password()));
        }
        return lines;
    }
}
