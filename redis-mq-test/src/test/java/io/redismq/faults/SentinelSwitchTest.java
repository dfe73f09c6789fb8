package io.redismq.faults;

import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.MqSender;
import io.redismq.support.Bed;
import io.redismq.test.RedisSentinelSet;
import io.redismq.test.RedisServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SentinelSwitchTest {

    @RegisterExtension
    final Bed bed = new Bed();

    @Test
    void sendsMoveToTheNewPrimaryWhileTheOldOneStillTakesWrites() {
        RedisSentinelSet set = bed.use(RedisSentinelSet.start());
        RedisServer old = set.primary();
        RedisServer promoted = set.replica();
        MqSender jobs = bed.instance().template().list("jobs");
        jobs.send("before");
        set.awaitReplication();

        set.promoteReplica();

        eventually(() -> {
            jobs.sendAsync("after").exceptionally(cut -> null).join();
            assertThat(promoted.commands().lrange("jobs", 0, -1)).contains("before", "after");
        });
        assertThat(old.commands().info("replication")).contains("role:master");
    }
}
