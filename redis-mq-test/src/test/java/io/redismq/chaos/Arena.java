package io.redismq.chaos;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import io.lettuce.core.KillArgs;
import io.lettuce.core.api.sync.RedisCommands;
import io.redismq.chaos.Fault.Excuses;
import io.redismq.test.FaultProxy;
import io.redismq.test.JavaProcess;
import io.redismq.test.RedisCluster;
import io.redismq.test.RedisDeployment;
import io.redismq.test.RedisSentinelSet;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A deployment, and what can go wrong with it.
 *
 * @param ways how the first and the second seat of each role reach Redis
 * @param replicas how many replicas must confirm a send
 */
record Arena(
        String name,
        List<RedisDeployment> ways,
        Supplier<List<RedisServer>> primaries,
        int replicas,
        List<Fault> faults)
        implements AutoCloseable {

    private static final Duration PAST_THE_LEASE = Plan.LEASE.plusMillis(500);

    /** Half of the fleet is behind a faulty network. */
    static Arena standalone() {
        RedisServer redis = RedisServer.builder().appendOnly().start();
        FaultProxy network = FaultProxy.to(redis);
        List<Fault> faults = List.of(
                new Fault("Redis restart", Excuses.EVERYONE, redis::restart),
                new Fault(
                        "Redis kill -9", Excuses.EVERYONE, during(redis::kill, Duration.ofSeconds(1), redis::restart)),
                new Fault(
                        "lost replies",
                        Excuses.EVERYONE,
                        during(network::swallowReplies, Duration.ofSeconds(1), network::heal)),
                new Fault(
                        "silent stall",
                        Excuses.EVERYONE,
                        during(network::stallAll, Duration.ofSeconds(6), network::heal)));
        return new Arena("standalone", List.of(network, redis), () -> List.of(redis), 0, faults);
    }

    static Arena sentinel() {
        RedisSentinelSet set = RedisSentinelSet.start();
        List<Fault> faults = List.of(
                new Fault("Sentinel failover", Excuses.EVERYONE, set::failOver),
                new Fault("Sentinel primary kill -9", Excuses.EVERYONE, set::killAndFailOver));
        return new Arena("Sentinel", List.of(set, set), () -> List.of(set.primary()), 1, faults);
    }

    static Arena cluster(Random random) {
        RedisCluster cluster = RedisCluster.startWithReplicas();
        Supplier<String> anyKey = () -> {
            List<String> keys = cluster.primaries().stream()
                    .flatMap(node -> node.commands().keys("*:mq:info").stream())
                    .sorted()
                    .toList();
            return keys.get(random.nextInt(keys.size()));
        };
        List<Fault> faults = List.of(
                new Fault("Cluster failover", Excuses.EVERYONE, () -> cluster.failOver(anyKey.get())),
                new Fault("Cluster primary kill -9", Excuses.EVERYONE, () -> cluster.killAndFailOver(anyKey.get())),
                new Fault(
                        "slot migration",
                        Excuses.NOBODY,
                        () -> cluster.migrateSlot(anyKey.get(), key -> sleepUninterruptibly(Duration.ofMillis(10)))));
        return new Arena("Cluster", List.of(cluster, cluster), cluster::primaries, 1, faults);
    }

    /** The faults that any deployment can suffer. */
    List<Fault> commonFaults(Supplier<Fleet.Seat> worker, Supplier<Fleet.Seat> producer) {
        return List.of(
                new Fault("worker kill -9", Excuses.VICTIM, () -> worker.get().replace(JavaProcess::kill)),
                new Fault("worker SIGSTOP", Excuses.VICTIM, () -> {
                    JavaProcess frozen = worker.get().process();
                    during(frozen::suspend, PAST_THE_LEASE, frozen::resume).run();
                }),
                new Fault("worker SIGTERM", Excuses.NOBODY, () -> worker.get().replace(JavaProcess::terminate)),
                new Fault(
                        "producer kill -9", Excuses.NOBODY, () -> producer.get().replace(JavaProcess::kill)),
                new Fault("SCRIPT FLUSH", Excuses.NOBODY, () -> onPrimaries(RedisCommands::scriptFlush)),
                new Fault(
                        "cut connections",
                        Excuses.NOBODY,
                        () -> onPrimaries(redis ->
                                redis.clientKill(KillArgs.Builder.typeNormal().skipme()))));
    }

    @Override
    public void close() {
        ways.stream().distinct().forEach(RedisDeployment::close);
    }

    private void onPrimaries(Consumer<RedisCommands<String, String>> command) {
        primaries.get().forEach(primary -> command.accept(primary.commands()));
    }

    private static Runnable during(Runnable begin, Duration length, Runnable end) {
        return () -> {
            begin.run();
            sleepUninterruptibly(length);
            end.run();
        };
    }
}
