package io.redismq.faults;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static io.redismq.support.Medium.numbered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.data.Percentage.withPercentage;

import io.lettuce.core.api.sync.RedisCommands;
import io.redismq.DestinationSettings;
import io.redismq.SendOptions;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.test.RedisCluster;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Tag("heavy")
@Execution(ExecutionMode.CONCURRENT)
class ClusterTest {

    @RegisterExtension
    final Bed bed = new Bed();

    private final Traffic traffic = new Traffic();

    @Test
    void aPlannedFailoverRepeatsNothingAndACrashLosesNothingConfirmed() {
        RedisCluster cluster = bed.use(RedisCluster.startWithReplicas());
        RedisMq mq = bed.instance(builder -> builder.minReplicas(1));
        traffic.listen(
                mq, settings -> settings.lease(Duration.ofSeconds(3)), message -> checkState(message.attempt() > 1));

        traffic.send(mq, 100);
        traffic.sendDuring(mq, () -> cluster.failOver(Traffic.SLOT));
        traffic.awaitEachHandledOnce(cluster.primaries());

        traffic.send(mq, 100);
        traffic.sendDuring(mq, () -> cluster.killAndFailOver(Traffic.SLOT));
        traffic.send(mq, 10);
        traffic.awaitDrained(cluster.primaries());
    }

    @Test
    void aSlotMigrationLosesAndRepeatsNothing() {
        RedisCluster cluster = bed.use(RedisCluster.start());
        RedisMq mq = bed.instance();
        traffic.listen(mq, settings -> settings, message -> {
            Thread.sleep(2);
            checkState(message.attempt() == 2);
        });

        for (int move = 0; move < 3; move++) {
            traffic.send(mq, 100);
            traffic.sendDuring(
                    mq, () -> cluster.migrateSlot(Traffic.SLOT, moved -> sleepUninterruptibly(Duration.ofMillis(20))));
        }

        traffic.awaitEachHandledOnce(cluster.primaries());
    }

    @Test
    void twelvePartitionsLoadThreePrimariesEvenly() {
        RedisCluster cluster = bed.use(RedisCluster.start());
        RedisMq mq = bed.instance(builder -> builder.destination(
                        DestinationSettings.list("list").partitions(12).build())
                .destination(DestinationSettings.stream("stream").partitions(12).build()));
        List<String> devices = numbered("device-", 3000);

        mq.template().list("list").sendAll(devices);
        mq.template().stream("stream")
                .sendAll(
                        devices,
                        device -> SendOptions.builder().messageKey(device).build());

        for (RedisServer node : cluster.primaries()) {
            RedisCommands<String, String> redis = node.commands();
            assertThat(redis.keys("{*}list:[0-9]*").stream()
                            .mapToLong(redis::llen)
                            .sum())
                    .isCloseTo(1000, withPercentage(15));
            assertThat(redis.keys("{*}stream:[0-9]*").stream()
                            .filter(key -> !key.contains(":mq:"))
                            .mapToLong(redis::xlen)
                            .sum())
                    .isCloseTo(1000, withPercentage(15));
        }
    }
}
