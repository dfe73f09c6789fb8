package io.redismq.faults;

import static com.google.common.base.Preconditions.checkState;
import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Medium.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.ListenerSettings;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Medium;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FlushTest {

    @RegisterExtension
    final Bed bed = new Bed();

    private final RedisServer redis = bed.use(RedisServer.start());
    private final RedisMq mq = bed.instance();
    private final Traffic traffic = new Traffic();

    @Test
    void flushedScriptsLoseAndRepeatNothing() {
        traffic.listen(mq, settings -> settings, message -> checkState(message.attempt() == 2));

        traffic.sendDuring(mq, () -> {
            for (int flush = 1; flush <= 20; flush++) {
                traffic.awaitStarts(30 * flush);
                redis.commands().scriptFlush();
            }
        });

        traffic.awaitEachHandledOnce(List.of(redis));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void listenersCarryOnAfterFlushall(boolean whileRunning) {
        var finish = new CountDownLatch(whileRunning ? 1 : 0);
        traffic.listen(mq, settings -> settings, message -> finish.await());
        traffic.send(mq, 2);
        traffic.awaitStarts(6);

        redis.commands().flushall();
        traffic.send(mq, 10);
        finish.countDown();

        assertThat(traffic.awaitHandled()).isLessThan(Duration.ofSeconds(5));
        traffic.awaitEachHandledOnce(List.of(redis));
    }

    @ParameterizedTest
    @EnumSource(names = {"LIST", "STREAM"})
    void anOrderedKeyRunsAgainAfterFlushallTookItsLane(Medium medium) {
        var finish = new CountDownLatch(1);
        Queue<String> runs = new ConcurrentLinkedQueue<>();
        ListenerSettings settings =
                medium.listener("q").ordered(true).messageKey("'key'").build();
        mq.listeners().register(settings, String.class, message -> {
            runs.add(message.payload());
            finish.await();
        });
        medium.sendAll(mq, "q", numbered("before", 3));
        eventually(() -> assertThat(runs).hasSize(1));

        redis.commands().flushall();
        medium.sendAll(mq, "q", numbered("after", 2));
        finish.countDown();

        eventually(() -> assertThat(runs).containsExactly("before0", "after0", "after1"));
    }
}
