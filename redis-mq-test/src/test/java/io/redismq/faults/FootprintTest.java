package io.redismq.faults;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.setup.RedisMq;
import io.redismq.setup.RedisMqBuilder;
import io.redismq.support.Bed;
import io.redismq.support.Leftovers;
import io.redismq.support.Medium;
import io.redismq.test.JavaProcess;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Tag("heavy")
@Execution(ExecutionMode.CONCURRENT)
class FootprintTest {

    private static final int LISTENERS = 200;

    @RegisterExtension
    final Bed bed = new Bed();

    private final RedisServer redis = bed.use(RedisServer.start());

    @Test
    void twoHundredIdleListenersCostLittleAndWakeAtOnce() {
        JavaProcess idle = bed.closing(Program.child(Idle.class, redis).start());
        idle.awaitLine("idle");

        long start = System.nanoTime();
        long before = roundTrips();
        sleepUninterruptibly(Duration.ofSeconds(5));
        double perSecond = (roundTrips() - before) * 1e9 / (double) (System.nanoTime() - start);

        assertThat(perSecond / LISTENERS).isLessThanOrEqualTo(2);
        assertThat(Info.field(redis, "connected_clients") - 1).isLessThanOrEqualTo(8);
        redis.commands().rpush("measured", "yes");
        Program.assertSucceeds(idle);
    }

    @Test
    void aThousandStartsAndStopsLoseNothingAndLeakNothing() {
        JavaProcess restarting =
                bed.closing(Program.child(Restarting.class, redis).start());

        restarting.awaitLine("no thread is left", Duration.ofMinutes(3));

        eventually(() -> assertThat(Info.field(redis, "connected_clients")).isOne());
        assertThat(restarting.isAlive()).isTrue();
        assertThat(Leftovers.on(List.of(redis))).isEmpty();
    }

    private long roundTrips() {
        return Info.calls(redis, "evalsha") + Info.calls(redis, "eval");
    }

    static final class Idle implements Program {
        @Override
        public void run(RedisMqBuilder builder) throws InterruptedException {
            RedisMq mq = builder.build();
            var woken = new Semaphore(0);
            for (int i = 0; i < LISTENERS; i++) {
                String queue = i == 0 ? "measured" : "q" + i;
                mq.listeners().register(medium(i).listener(queue).build(), String.class, message -> woken.release());
            }
            mq.start();
            System.out.println("idle");
            woken.acquire();
            assertThat(Program.libraryThreads()).hasSizeLessThanOrEqualTo(10);

            List<Duration> waits = new ArrayList<>();
            for (int i = 1; i <= 30; i++) {
                medium(i).sendAll(mq, "q" + i, List.of("m"));
                long sent = System.nanoTime();
                woken.acquire();
                waits.add(Duration.ofNanos(System.nanoTime() - sent));
            }
            // Polling alone would take half a second on average.
            assertThat(waits).filteredOn(wait -> wait.toMillis() < 100).hasSizeGreaterThan(20);
        }

        private static Medium medium(int listener) {
            return List.of(Medium.values()).get(listener % 3);
        }
    }

    static final class Restarting implements Program {
        @Override
        public void run(RedisMqBuilder builder) throws InterruptedException {
            RedisMq mq = builder.build();
            var traffic = new Traffic();
            traffic.listen(mq);

            for (int cycle = 0; cycle < 1000; cycle++) {
                mq.start();
                traffic.send(mq, 5);
                mq.close();
            }
            mq.start();
            traffic.awaitHandled();
            mq.close();

            assertThat(traffic.starts()).isEqualTo(15_000);
            eventually(() -> assertThat(Program.libraryThreads()).isEmpty());
            System.out.println("no thread is left");
            Thread.currentThread().join();
        }
    }
}
