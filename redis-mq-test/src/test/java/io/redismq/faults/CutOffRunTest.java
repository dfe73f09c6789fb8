package io.redismq.faults;

import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.redismq.ListenerSettings;
import io.redismq.MqListenerContainer;
import io.redismq.QueueName;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Gate;
import io.redismq.support.TestQueue;
import io.redismq.test.FaultProxy;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What Redis remembers of a run whose instance lost its connection in the middle of it. */
class CutOffRunTest {

    private static final Duration LEASE = Duration.ofMillis(800);

    @RegisterExtension
    final Bed bed = new Bed();

    private final RedisServer redis = bed.use(RedisServer.start());
    private final RedisMq producer = bed.instance();
    private final TestQueue queue = new TestQueue(bed, QueueName.Kind.LIST);

    public record Job(String name) {
        private static final AtomicBoolean cold = new AtomicBoolean(true);

        /** Slow the first time, as in a JVM that has just started. */
        public String key() {
            if (cold.getAndSet(false)) {
                Uninterruptibles.sleepUninterruptibly(LEASE.dividedBy(4));
            }
            return name;
        }
    }

    @Test
    void anIdempotencyKeyDoesNotMakeRedisForgetCrashes() {
        queue.send(producer, new Job("killer"));
        ListenerSettings settings =
                queue.settings().lease(LEASE).idempotencyKey("payload.key()").build();
        var crashes = new AtomicInteger();

        while (crashes.get() <= 5 && queue.keys("dead").isEmpty()) {
            int before = crashes.get();
            FaultProxy network = bed.closing(FaultProxy.to(redis));
            RedisMq victim = behind(network);
            victim.listeners().register(settings, Job.class, message -> {
                network.refuse();
                crashes.incrementAndGet();
            });
            eventually(() -> assertThat(
                            crashes.get() > before || !queue.keys("dead").isEmpty())
                    .isTrue());
            Bed.inBackground(victim::close);
        }

        assertThat(crashes.get()).isBetween(1, 5);
    }

    @Test
    void theMembersOfAFailedBatchKeepTheirIds() throws Exception {
        queue.send(producer, "a", "b");
        FaultProxy network = bed.closing(FaultProxy.to(redis));
        List<String> ids = new CopyOnWriteArrayList<>();
        var failing = new Gate();
        ListenerSettings settings = queue.settings().lease(LEASE).concurrency(1).build();

        MqListenerContainer listener = behind(network)
                .listeners()
                .<String>registerBatch(settings, String.class, batch -> {
                    batch.messages().forEach(message -> ids.add(message.id()));
                    if (ids.size() == 2) {
                        network.refuse();
                        Thread.sleep(LEASE.toMillis() + 50);
                        failing.open();
                        throw new IllegalStateException();
                    }
                });
        failing.pass();
        eventually(() -> assertThat(listener.statistics().running()).isZero());
        network.heal();

        queue.awaitDrained();
        eventually(() -> assertThat(ids).hasSize(4));
        assertThat(Set.copyOf(ids)).hasSize(2);
    }

    private RedisMq behind(FaultProxy network) {
        RedisMq mq = bed.closing(RedisMq.builder(network.connectionFactory())
                .shutdownTimeout(Duration.ZERO)
                .build());
        mq.start();
        return mq;
    }
}
