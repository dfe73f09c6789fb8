package io.redismq.tasks;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Bed.throughout;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.api.sync.RedisCommands;
import io.redismq.DelayedMessageQueue;
import io.redismq.setup.RedisMq;
import io.redismq.test.RedisCluster;
import io.redismq.test.RedisSentinelSet;
import io.redismq.test.RedisServer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The key-expiry queue where keys and ledger are on different nodes, and primaries change. */
class KeyExpiryFailoverTest extends KeyExpiryBed {

    private static final String LEDGER = "mq:tasks:7";

    @Test
    void keysOnEveryPrimaryOfAClusterFireOnceOrAreCancelled() {
        RedisCluster cluster = bed.use(RedisCluster.start());
        set("scanned", ofHours(1));
        consumer();
        consumer();
        awaitMirrored("scanned");
        String[] values = values(60);
        assertThat(Stream.of(values).map(value -> cluster.primaryOf(key(value))).distinct())
                .hasSameSizeAs(cluster.primaries());

        for (int i = 0; i < values.length; i++) {
            set(values[i] + "-deleted", SOON);
            set(values[i], i % 2 == 0 ? ofMillis(1) : SOON);
            bed.redis().delete(key(values[i] + "-deleted"));
        }

        fired.awaitOnly(values);
    }

    @Test
    void movingAKeysSlotDoesNotCancelItsTask() {
        RedisCluster cluster = bed.use(RedisCluster.start());
        RedisMq mq = consumer();
        mq.delayedMessages().publishTask(7, "moved", 3600);

        cluster.migrateSlot(key("moved"));
        cluster.migrateSlot(LEDGER);

        throughout(ofMillis(500), () -> assertThat(mirrored("moved")).isNotNull());
        bed.redis().expire(key("moved"), ofMillis(100));
        fired.awaitOnly("moved");
    }

    @Test
    void theNewPrimaryOfAClusterIsFollowedAfterAPlannedAndAnUnplannedFailover() {
        RedisCluster cluster = bed.use(RedisCluster.startWithReplicas());
        String tag = IntStream.range(0, 100)
                .mapToObj(i -> "{" + i + "}")
                .filter(candidate -> !cluster.primaryOf(candidate).equals(cluster.primaryOf(LEDGER)))
                .findFirst()
                .orElseThrow();
        DelayedMessageQueue queue = consumer().delayedMessages();
        queue.publishTask(7, tag + "planned", 1);
        cluster.awaitReplication(tag);

        cluster.failOver(tag);
        fired.awaitOnly(tag + "planned");
        queue.publishTask(7, tag + "unplanned", 2);
        cluster.awaitReplication(tag);
        cluster.killAndFailOver(tag);

        RedisCommands<String, String> successor = cluster.primaryOf(tag).commands();
        successor.setex(key(tag + "after"), 3600, "");
        awaitMirrored(tag + "after");
        successor.pexpire(key(tag + "after"), 1);
        fired.awaitOnly(tag + "planned", tag + "unplanned", tag + "after");
    }

    @Test
    void thePrimaryThatSentinelPromotesIsFollowed() {
        RedisSentinelSet set =
                bed.use(RedisSentinelSet.start(RedisServer.builder().database(2)));
        consumer().delayedMessages().publishTask(7, "before", 3);
        set.awaitReplication();

        set.killAndFailOver();
        RedisCommands<String, String> successor = set.primary().commands();
        successor.setex(key("after"), 3600, "");
        eventually(() -> assertThat(successor.zscore(EXPIRIES, "after")).isNotNull());
        successor.pexpire(key("after"), 1);

        fired.awaitOnly("before", "after");
    }
}
