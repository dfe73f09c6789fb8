package io.redismq.faults;

import static com.google.common.base.Preconditions.checkState;

import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.test.RedisSentinelSet;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("heavy")
class SentinelFailoverTest {

    @RegisterExtension
    final Bed bed = new Bed();

    private final RedisSentinelSet sentinels = bed.use(RedisSentinelSet.start());
    private final Traffic traffic = new Traffic();

    @Test
    void nothingConfirmedIsLostInAPlannedFailoverOrACrash() {
        RedisMq mq = bed.instance(builder -> builder.minReplicas(1));
        traffic.listen(
                mq, settings -> settings.lease(Duration.ofSeconds(2)), message -> checkState(message.attempt() > 1));

        for (Runnable failover : List.<Runnable>of(sentinels::failOver, sentinels::killAndFailOver)) {
            traffic.send(mq, 100);
            traffic.sendDuring(mq, failover);
            traffic.send(mq, 10);
            traffic.awaitDrained(List.of(sentinels.primary()));
        }
    }
}
