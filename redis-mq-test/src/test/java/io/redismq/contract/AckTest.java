package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Bed.throughout;
import static io.redismq.support.TestQueue.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.ListenerSettings.Ack;
import io.redismq.MqMessage;
import io.redismq.QueueName.Kind;
import io.redismq.setup.RedisMq;
import io.redismq.support.Inbox;
import java.io.IOException;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.core.type.TypeReference;

@ParameterizedClass
@EnumSource(Kind.class)
class AckTest extends QueueContract {

    record Reading(String sensor, double value) {}

    @Test
    void aNormalReturnFinishesTheMessage() {
        RedisMq mq = bed.instance();
        Inbox<String> inbox = Inbox.of(mq, queue.settings());

        queue.sendWithHeader(mq, "hello", "tenant", "müller");

        assertThat(inbox.awaitCompleted(1)).containsExactly("hello");
        queue.awaitDrained();
        assertThat(inbox.runs()).singleElement().satisfies(message -> {
            assertThat(message.id()).isNotEmpty();
            assertThat(message.source()).isEqualTo(queue.key());
            assertThat(message.attempt()).isOne();
            assertThat(message.headers()).isEqualTo(Map.of("tenant", "müller"));
            assertThat(message.sentAt()).isBetween(Instant.now().minusSeconds(120), Instant.now());
        });
    }

    @Test
    void oneWorkerGetsTheBacklogInOrder() {
        RedisMq mq = bed.instance();
        queue.sendAll(mq, numbers(200));

        Inbox<String> inbox = Inbox.of(mq, queue.settings().concurrency(1));

        assertThat(inbox.awaitCompleted(200)).isEqualTo(numbers(200));
    }

    @Test
    void instancesTogetherRunEachMessageOnce() {
        RedisMq mq = bed.instance();
        Inbox<String> one = Inbox.of(mq, queue.settings().concurrency(16));
        Inbox<String> other = Inbox.of(bed.instance(), queue.settings().concurrency(16));

        queue.sendAll(mq, numbers(3000));

        eventually(() -> assertThat(
                        one.statistics().completed() + other.statistics().completed())
                .isEqualTo(3000));
        queue.awaitDrained();
        List<MqMessage<String>> runs =
                Stream.concat(one.runs().stream(), other.runs().stream()).toList();
        assertThat(runs).extracting(MqMessage::payload).hasSize(3000).doesNotHaveDuplicates();
        assertThat(runs).extracting(MqMessage::id).doesNotHaveDuplicates();
    }

    @Test
    void theDeclaredTypeDecidesTheDecodingEvenIfGeneric() {
        RedisMq mq = bed.instance();
        Type type = new TypeReference<List<Reading>>() {}.getType();
        var inbox = new Inbox<List<Reading>>(mq, queue.settings(), type, message -> {});
        List<Reading> readings = List.of(new Reading("a", 1.5), new Reading("b", -2));

        queue.send(mq, readings);

        assertThat(inbox.awaitCompleted(1)).containsExactly(readings);
    }

    @Test
    void aManualMessageHoldsItsSlotUntilAnyThreadAcknowledgesIt() {
        RedisMq mq = bed.instance();
        Inbox<String> inbox = Inbox.of(mq, queue.settings().ack(Ack.MANUAL).concurrency(2));
        queue.sendAll(mq, numbers(3));

        List<MqMessage<String>> held = inbox.awaitRuns(2);
        throughout(Duration.ofMillis(200), () -> assertThat(inbox.runs()).hasSize(2));
        assertThat(inbox.statistics().running()).isEqualTo(2);
        assertThat(inbox.statistics().completed()).isZero();

        held.forEach(MqMessage::ack);
        inbox.awaitRuns(3).get(2).ack();
        assertThat(inbox.awaitCompleted(3)).containsExactlyInAnyOrder("0", "1", "2");
        queue.awaitDrained();
    }

    @Test
    void aThrowFailsAManualMessageToo() {
        RedisMq mq = bed.instance();
        Inbox<String> inbox = Inbox.of(mq, queue.settings().ack(Ack.MANUAL), message -> {
            failOnce(message);
            message.ack();
        });

        queue.send(mq, "x");

        assertThat(inbox.awaitCompleted(1)).containsExactly("x", "x");
    }

    @Test
    void theFirstOutcomeWins() {
        RedisMq mq = bed.instance();
        Inbox<String> inbox = Inbox.of(mq, queue.settings(), message -> {
            if (message.payload().equals("buried")) {
                message.deadLetter("first");
            }
            message.ack();
            message.retryAfter(Duration.ZERO);
            message.deadLetter("second");
            fail(message);
        });

        queue.send(mq, "acked", "buried");

        assertThat(onlyDeadLetter().cause()).isEqualTo("first");
        inbox.awaitCompleted(1);
        queue.awaitDrained();
        assertThat(inbox.payloads()).containsExactlyInAnyOrder("acked", "buried");
        assertThat(inbox.statistics().retried()).isZero();
    }

    @Test
    void aStagesCompletionIsTheOutcome() {
        RedisMq mq = bed.instance();
        List<CompletableFuture<String>> stages = List.of(new CompletableFuture<>(), new CompletableFuture<>());
        Inbox<String> inbox =
                Inbox.of(mq, queue.settings(), message -> message.settleWhen(stages.get(message.attempt() - 1)));
        queue.send(mq, "x");

        inbox.awaitRuns(1);
        stages.get(0).completeExceptionally(new IOException("the call failed"));
        inbox.awaitRuns(2);
        assertThat(inbox.statistics().completed()).isZero();
        stages.get(1).complete("done");

        assertThat(inbox.awaitCompleted(1)).containsExactly("x", "x");
        queue.awaitDrained();
    }

    @Test
    void concurrencyIsReachedAndNeverExceeded() {
        RedisMq mq = bed.instance();
        var running = new AtomicInteger();
        var most = new AtomicInteger();
        Inbox<String> inbox = Inbox.of(mq, queue.settings().concurrency(5), message -> {
            most.accumulateAndGet(running.incrementAndGet(), Math::max);
            gate.pass();
            running.decrementAndGet();
        });
        queue.sendAll(mq, numbers(300));

        eventually(() -> assertThat(running).hasValue(5));
        gate.open();

        assertThat(inbox.awaitCompleted(300)).hasSize(300);
        assertThat(most).hasValue(5);
    }

    @Test
    void anInterruptThatAHandlerLeavesBehindReachesNoOtherMessage() {
        RedisMq mq = bed.instance();
        queue.sendAll(mq, numbers(100));
        var inherited = new AtomicBoolean();

        Inbox<String> inbox = Inbox.of(mq, queue.settings().concurrency(1), message -> {
            inherited.compareAndSet(false, Thread.currentThread().isInterrupted());
            Thread.currentThread().interrupt();
        });

        assertThat(inbox.awaitCompleted(100)).hasSize(100);
        assertThat(inherited).isFalse();
    }
}
