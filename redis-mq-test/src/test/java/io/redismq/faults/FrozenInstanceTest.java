package io.redismq.faults;

import static com.google.common.base.Preconditions.checkState;
import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.redismq.ListenerSettings;
import io.redismq.MqListenerContainer;
import io.redismq.MqMessage;
import io.redismq.setup.RedisMq;
import io.redismq.setup.RedisMqBuilder;
import io.redismq.support.Bed;
import io.redismq.test.JavaProcess;
import io.redismq.test.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class FrozenInstanceTest {

    private static final Duration LEASE = Duration.ofSeconds(2);

    @RegisterExtension
    final Bed bed = new Bed();

    @Test
    void anInstanceFrozenPastItsLeaseCannotDisturbTheNewOwner(@TempDir Path directory) throws IOException {
        RedisServer redis = bed.use(RedisServer.start());
        Path thawed = directory.resolve("thawed");
        var traffic = new Traffic();
        RedisMq mq = bed.instance();
        traffic.send(mq, 3);
        JavaProcess stale = bed.closing(Program.child(Stale.class, redis)
                .property("thawed", thawed.toString())
                .start());
        stale.awaitLine("holding all");

        stale.suspend();
        var finish = new CountDownLatch(1);
        traffic.listen(mq, settings -> settings, message -> {
            finish.await();
            checkState(message.attempt() == 2);
        });
        traffic.awaitStarts(9);
        Files.createFile(thawed);
        stale.resume();
        Program.assertSucceeds(stale);
        finish.countDown();

        traffic.awaitEachHandledOnce(List.of(redis));
        assertThat(traffic.starts()).isEqualTo(18);
        assertThat(redis.commands().keys("*:mq:dead*")).isEmpty();
    }

    /** Gives each kind of outcome too late. */
    static final class Stale implements Program {
        @Override
        public void run(RedisMqBuilder builder) {
            Queue<MqMessage<String>> held = new ConcurrentLinkedQueue<>();
            RedisMq mq = builder.build();
            new Traffic()
                    .listen(
                            mq,
                            settings -> settings.lease(LEASE).concurrency(3).ack(ListenerSettings.Ack.MANUAL),
                            held::add);
            mq.start();
            eventually(() -> assertThat(held).hasSize(9));
            System.out.println("holding all");

            await().atMost(Duration.ofMinutes(2)).until(() -> Files.exists(Path.of(System.getProperty("thawed"))));
            for (MqMessage<String> message : held) {
                switch (message.payload().charAt(message.payload().length() - 1)) {
                    case '0' -> message.ack();
                    case '1' -> message.retryAfter(Duration.ZERO);
                    default -> message.deadLetter("too late");
                }
            }
            mq.close();

            assertThat(mq.listeners().all())
                    .extracting(MqListenerContainer::statistics)
                    .allMatch(statistics -> statistics.completed() + statistics.retried() + statistics.dead() == 0);
        }
    }
}
