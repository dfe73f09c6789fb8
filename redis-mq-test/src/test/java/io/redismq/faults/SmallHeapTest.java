package io.redismq.faults;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Medium.numbered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.redismq.ListenerSettings;
import io.redismq.MqListenerContainer;
import io.redismq.RetrySettings;
import io.redismq.setup.RedisMq;
import io.redismq.setup.RedisMqBuilder;
import io.redismq.support.Bed;
import io.redismq.support.Medium;
import io.redismq.test.JavaProcess;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each program runs in a heap of 192 MB, and exits with an error if that runs out. */
@Tag("heavy")
class SmallHeapTest {

    @RegisterExtension
    final Bed bed = new Bed();

    private final RedisServer redis = bed.use(RedisServer.start());

    @Test
    void threeHundredLargeMessagesStraightAfterTinyOnes() {
        Program.assertSucceeds(
                bed.closing(Program.child(LargeAfterTiny.class, redis).start()));
    }

    @Test
    void freshMessagesFlowPastAMillionThatKeepFailing() {
        Program.assertSucceeds(
                bed.closing(Program.child(MillionFailures.class, redis).start()));
    }

    @Test
    void aProducerThatNeverWaitsOnItsFutures() {
        JavaProcess producer =
                bed.closing(Program.child(FireAndForget.class, redis).start());

        producer.awaitLine("connected");
        redis.commands().clientPause(2000);

        Program.assertSucceeds(producer);
    }

    static final class LargeAfterTiny implements Program {
        @Override
        public void run(RedisMqBuilder builder) {
            RedisMq mq = builder.sendTimeout(Bed.PATIENCE).build();
            mq.start();
            for (Medium medium : Medium.values()) {
                String queue = Traffic.queue(medium);
                medium.sendAll(mq, queue, numbered("m", 5000));
                medium.sendAll(mq, queue, Collections.nCopies(100, "x".repeat(2 << 20)));

                MqListenerContainer listener = mq.listeners()
                        .register(
                                medium.listener(queue).concurrency(64).build(),
                                String.class,
                                message -> Thread.sleep(message.payload().length() >> 16));

                await().atMost(Duration.ofMinutes(2))
                        .until(() -> listener.statistics().completed() == 5100);
            }
        }
    }

    static final class MillionFailures implements Program {
        private static final int EACH = 334_000;

        @Override
        public void run(RedisMqBuilder builder) {
            RedisMq mq = builder.sendTimeout(Bed.PATIENCE).build();
            mq.start();
            var failure = new IllegalStateException("always");
            var fresh = new CountDownLatch(3);
            for (Medium medium : Medium.values()) {
                String queue = Traffic.queue(medium);
                for (int sent = 0; sent < EACH; sent += 2000) {
                    medium.sendAll(mq, queue, Collections.nCopies(2000, "failing"));
                }
                medium.sendAll(mq, queue, List.of("fresh"));
            }
            for (Medium medium : Medium.values()) {
                ListenerSettings settings = medium.listener(Traffic.queue(medium))
                        .maxRetries(RetrySettings.UNLIMITED)
                        .retryDelay(Duration.ofSeconds(5))
                        .build();
                mq.listeners().register(settings, String.class, message -> {
                    if (message.payload().equals("failing")) {
                        throw failure;
                    }
                    fresh.countDown();
                });
            }

            await().atMost(Duration.ofSeconds(150)).until(() -> fresh.getCount() == 0);
        }
    }

    static final class FireAndForget implements Program {
        private static final int EACH = 30_000;

        @Override
        public void run(RedisMqBuilder builder) {
            RedisMq mq = builder.sendTimeout(Bed.PATIENCE).build();
            mq.open();
            new Traffic().send(mq, 1);
            System.out.println("connected");
            var stored = new AtomicInteger();

            for (int i = 0; i < EACH; i++) {
                for (Medium medium : Medium.values()) {
                    medium.sendAsync(mq, Traffic.queue(medium), "x".repeat(4096))
                            .thenRun(stored::incrementAndGet);
                }
            }

            eventually(() -> assertThat(stored).hasValue(3 * EACH));
        }
    }
}
