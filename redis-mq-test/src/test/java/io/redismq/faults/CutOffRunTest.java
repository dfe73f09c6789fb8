package io.redismq.faults;

import static io.redismq.support.Bed.eventually;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.redismq.ListenerSettings;
import io.redismq.MqListener;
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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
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
    private final List<FaultProxy> networks = new CopyOnWriteArrayList<>();
    private final AtomicInteger crashes = new AtomicInteger();

    public record Job(String name) {
        private static final AtomicReference<Runnable> whileFindingKey = new AtomicReference<>(() -> {});

        public String key() {
            requireNonNull(whileFindingKey.get()).run();
            return name;
        }
    }

    @Test
    void anIdempotencyKeyDoesNotMakeRedisForgetCrashes() {
        // Slow the first time, as in a JVM that has just started.
        Job.whileFindingKey.set(() -> {
            Job.whileFindingKey.set(() -> {});
            Uninterruptibles.sleepUninterruptibly(LEASE.dividedBy(4));
        });

        assertThat(crashesUntilDead(message -> crash())).isBetween(1, 5);
    }

    @Test
    void aMessageThatKillsWhileItsKeyIsFoundBecomesADeadLetterToo() {
        Job.whileFindingKey.set(this::crash);

        assertThat(crashesUntilDead(message -> {})).isBetween(1, 5);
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

    /** Gives one message to one instance after another, each on a network of its own. */
    private int crashesUntilDead(MqListener<Job> listener) {
        queue.send(producer, new Job("killer"));
        ListenerSettings settings =
                queue.settings().lease(LEASE).idempotencyKey("payload.key()").build();
        while (crashes.get() <= 5 && queue.keys("dead").isEmpty()) {
            int before = crashes.get();
            networks.add(bed.closing(FaultProxy.to(redis)));
            RedisMq victim = behind(networks.get(before));
            victim.listeners().register(settings, Job.class, listener);
            eventually(() -> assertThat(
                            crashes.get() > before || !queue.keys("dead").isEmpty())
                    .isTrue());
            Bed.inBackground(victim::close);
        }
        return crashes.get();
    }

    private void crash() {
        networks.get(crashes.get()).refuse();
        crashes.incrementAndGet();
    }

    private RedisMq behind(FaultProxy network) {
        RedisMq mq = bed.closing(RedisMq.builder(network.connectionFactory())
                .shutdownTimeout(Duration.ZERO)
                .build());
        mq.start();
        return mq;
    }
}
