package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Bed.inBackground;
import static io.redismq.support.Bed.throughout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.redismq.ListenerSettings.Ack;
import io.redismq.ListenerStatistics;
import io.redismq.MqMessage;
import io.redismq.QueueName.Kind;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Inbox;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Kind.class)
class LeaseTest extends QueueContract {

    private static final Duration LEASE = Duration.ofSeconds(1);

    @Test
    void aHandlerThatOutlastsFiveLeasesRunsOnceThoughItsInstanceIsStopping() {
        RedisMq mq = bed.instance(builder -> builder.shutdownTimeout(Bed.PATIENCE));
        Inbox<String> slow = Inbox.of(mq, queue.settings().lease(LEASE), message -> gate.pass());
        queue.send(mq, "x");
        slow.awaitRuns(1);
        Inbox<String> rival = Inbox.of(bed.instance(), queue.settings().lease(LEASE));

        throughout(LEASE.multipliedBy(3), () -> assertThat(rival.runs()).isEmpty());
        CompletableFuture<Void> stopping = inBackground(mq::stopListeners);
        throughout(LEASE.multipliedBy(2), () -> assertThat(rival.runs()).isEmpty());
        gate.open();

        assertThat(stopping).succeedsWithin(Bed.PATIENCE);
        assertThat(slow.awaitCompleted(1)).containsExactly("x");
        queue.awaitDrained();
        assertThat(rival.runs()).isEmpty();
    }

    @Test
    void anExpiredLeaseGoesToAnotherInstanceWithTheSameIdsAndNoAttemptSpent() {
        Inbox<String> stale = holder();
        queue.send(bed.instance(), "a", "b", "c");
        stale.awaitRuns(3);

        queue.expireLeases();
        Inbox<String> heir = Inbox.of(bed.instance(), queue.settings());

        heir.awaitCompleted(3);
        assertThat(heir.runs())
                .extracting(MqMessage::payload, MqMessage::id, MqMessage::attempt)
                .containsExactlyInAnyOrderElementsOf(stale.runs().stream()
                        .map(run -> tuple(run.payload(), run.id(), 1))
                        .toList());
        stale.runs().forEach(MqMessage::ack);
        queue.awaitDrained();
    }

    @Test
    void aStaleOwnerCannotDisturbTheNewOne() {
        Inbox<String> stale = holder();
        queue.send(bed.instance(), "a", "b", "c");
        List<MqMessage<String>> lost = stale.awaitRuns(3);
        queue.expireLeases();
        Inbox<String> heir = holder();
        heir.awaitRuns(3);

        lost.get(0).ack();
        lost.get(1).deadLetter("stale");
        lost.get(2).retryAfter(Duration.ZERO);
        stale.container().stop();

        assertThat(stale.statistics()).isEqualTo(new ListenerStatistics(0, 0, 0, 0, 0, 0, 0, 0, null));
        heir.runs().forEach(message -> message.retryAfter(Duration.ZERO));
        heir.awaitRuns(6).forEach(MqMessage::ack);
        heir.awaitCompleted(3);
        queue.awaitDrained();
        assertThat(heir.payloads()).containsExactlyInAnyOrder("a", "b", "c", "a", "b", "c");
        assertThat(queue.keys("dead")).isEmpty();
    }

    @Test
    void onlyTheUnsettledMembersOfAnExpiredLeaseRunAgain() {
        queue.send(bed.instance(), "a", "b", "c");
        Inbox<String> stale = holder();
        stale.awaitRuns(3);
        CompletableFuture<Void> stopping = inBackground(stale.container()::stop);
        eventually(() -> assertThat(stale.container().isRunning()).isFalse());
        stale.runs().stream().filter(run -> !run.payload().equals("b")).forEach(MqMessage::ack);
        stale.awaitCompleted(2);

        queue.expireLeases();
        Inbox<String> heir = Inbox.of(bed.instance(), queue.settings());

        heir.awaitCompleted(1);
        queue.awaitDrained();
        assertThat(heir.payloads()).containsExactly("b");
        stale.runs().forEach(MqMessage::ack);
        assertThat(stopping).succeedsWithin(Bed.PATIENCE);
    }

    /** An instance that takes three messages, and neither settles nor renews them by itself. */
    private Inbox<String> holder() {
        return Inbox.of(
                bed.instance(), queue.settings().ack(Ack.MANUAL).concurrency(3).lease(Duration.ofMinutes(10)));
    }
}
