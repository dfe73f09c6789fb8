package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Bed.throughout;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.MqListenerContainer;
import io.redismq.QueueName;
import io.redismq.Recurrence;
import io.redismq.RecurringTask;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Gate;
import io.redismq.support.Inbox;
import io.redismq.support.TestQueue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Stops that come from the listener's own threads, or that overlap. */
class StopFromWithinTest {

    private static final Duration A_MOMENT = Duration.ofMillis(300);

    @RegisterExtension
    final Bed bed = new Bed();

    private final TestQueue queue = new TestQueue(bed, QueueName.Kind.LIST);
    private final Gate gate = new Gate();
    private final Gate stopped = new Gate();

    @Test
    void anErrorHandlerMayStopTheListenerThatFailed() {
        var instance = new AtomicReference<RedisMq>();
        var returned = new CompletableFuture<Boolean>();
        RedisMq mq = bed.instance(builder -> builder.shutdownTimeout(Duration.ofSeconds(20))
                .errorHandler(failure -> {
                    requireNonNull(instance.get()).stopListeners();
                    returned.complete(true);
                }));
        instance.set(mq);
        Inbox<String> inbox = Inbox.of(mq, queue.settings(), message -> {
            throw new IllegalStateException();
        });

        queue.send(mq, "bad");

        assertThat(returned).succeedsWithin(Duration.ofSeconds(15));
        assertThat(inbox.container().isRunning()).isFalse();
    }

    @Test
    void aHandlerMayCloseItsInstanceAndItsMessageStillCounts() {
        RedisMq mq = bed.instance();
        Inbox<String> inbox = Inbox.of(mq, queue.settings(), message -> mq.close());

        queue.send(bed.instance(), "last");

        inbox.awaitCompleted(1);
        queue.awaitDrained();
        assertThat(Bed.inBackground(mq::close)).succeedsWithin(Bed.PATIENCE);
    }

    @Test
    void closingAwaitsAListenerThatHasUnregisteredItself() throws Exception {
        RedisMq mq = bed.instance();
        Inbox<String> inbox = Inbox.of(mq, queue.settings(), message -> {
            mq.listeners().unregister(queue.key());
            stopped.open();
            gate.pass();
        });
        queue.send(mq, "last");
        stopped.pass();

        CompletableFuture<Void> closing = Bed.inBackground(mq::close);
        throughout(A_MOMENT, () -> assertThat(closing).isNotDone());
        gate.open();

        assertThat(closing).succeedsWithin(Bed.PATIENCE);
        assertThat(inbox.statistics().completed()).isOne();
    }

    @Test
    void aStartThatIsStoppedWhileItWaitsForAnEarlierStopLeavesNothingRunning() {
        RedisMq mq = bed.instance();
        var tasks = new TestQueue(bed, QueueName.Kind.TASKS);
        Inbox<String> inbox = Inbox.of(mq, tasks.settings(), message -> gate.pass());
        MqListenerContainer listener = inbox.container();
        tasks.send(mq, "slow");
        inbox.awaitRuns(1);

        List<CompletableFuture<Void>> calls = new ArrayList<>();
        for (boolean start : List.of(false, true, false)) {
            calls.add(Bed.inBackground(start ? listener::start : listener::stop));
            eventually(() -> assertThat(listener.isRunning()).isEqualTo(start));
        }
        gate.open();
        calls.forEach(CompletableFuture::join);

        // Only a running listener moves a series on.
        mq.recurringTasks()
                .schedule(new RecurringTask(tasks.key(), "tick", "tick", Recurrence.every(Duration.ofMillis(100))));
        throughout(A_MOMENT, () -> assertThat(tasks.keys("schedule")).isEmpty());
    }
}
