package io.redismq.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redismq.ListenerSettings;
import io.redismq.QueueName;
import io.redismq.QueueName.Kind;
import io.redismq.SendOptions;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Gate;
import io.redismq.support.Inbox;
import io.redismq.support.TestQueue;
import io.redismq.test.RedisMqTester;
import io.redismq.test.ScheduledMessage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RedisMqTesterTest {

    private static final Duration HOUR = Duration.ofHours(1);

    @RegisterExtension
    final Bed bed = new Bed();

    private final RedisMq mq = bed.instance();
    private final RedisMqTester tester = new RedisMqTester(mq);

    record Reading(int value) {}

    @Test
    void idleMeansThatWhatHandlersSentOnIsFinishedToo() {
        List<String> keys = List.of(bed.key("ping"), bed.key("pong"));
        List<Inbox<Integer>> inboxes = keys.stream()
                .map(key -> new Inbox<Integer>(mq, TestQueue.settings(Kind.LIST, key), Integer.class, message -> {
                    if (message.payload() < 99) {
                        mq.template()
                                .list(keys.get((message.payload() + 1) % 2))
                                .send(message.payload() + 1);
                    }
                }))
                .toList();

        mq.template().list(keys.get(0)).send(0);
        tester.awaitIdle();

        assertThat(inboxes).allSatisfy(inbox -> assertThat(inbox.payloads()).hasSize(50));
    }

    @Test
    void aWaitInVainSaysWhatIsBusy() {
        var queue = new TestQueue(bed, Kind.LIST);
        var gate = new Gate();
        Inbox<String> inbox = Inbox.of(mq, queue.settings(), message -> gate.pass());
        queue.send(mq, "held");
        inbox.awaitRuns(1);

        assertThatThrownBy(tester.within(Duration.ofMillis(100))::awaitIdle)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining(queue.name() + " has 0 waiting and 1 in flight");
        gate.open();
    }

    @Test
    void queuesThatNothingWillDrainAreNotWaitedFor() {
        var paused = new TestQueue(bed, Kind.LIST);
        mq.admin().pause(paused.name());
        Inbox<String> inbox = Inbox.of(mq, paused.settings());
        paused.send(mq, "held");
        mq.template().list(bed.key("unread")).send("for another application");

        tester.awaitIdle();

        assertThat(inbox.runs()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void retriesRunOneRoundAtATimeOrToTheEnd(Kind kind) {
        var queue = new TestQueue(bed, kind);
        var inbox = new Inbox<Reading>(mq, queue.settings().retryDelay(HOUR), Reading.class, message -> {
            throw new IllegalStateException("out of range");
        });
        queue.send(mq, new Reading(7));
        assertThatThrownBy(tester::assertNoFailures).hasMessageContaining("has failed 1 times");

        assertThat(tester.retryNow()).isEqualTo(1);
        assertThat(inbox.runs()).hasSize(2);
        assertThat(tester.deadLetters()).isEmpty();

        tester.exhaustRetries();
        assertThat(inbox.runs()).hasSize(4);
        assertThat(tester.deadLetters(queue.name().destination()))
                .extracting(letter -> tester.payloadOf(letter, Reading.class))
                .containsExactly(new Reading(7));
        assertThatThrownBy(tester::assertNoFailures).hasMessageContaining("IllegalStateException: out of range");
    }

    @Test
    void retriesWithoutEndFailTheTest() {
        var queue = new TestQueue(bed, Kind.LIST);
        Inbox.of(mq, queue.settings().maxRetries(1_000_000), message -> message.retryAfter(HOUR));
        queue.send(mq, "hopeless");

        assertThatThrownBy(tester.within(Duration.ofMillis(200))::exhaustRetries)
                .isInstanceOf(AssertionError.class);
    }

    @Test
    void tasksKeepTheirTimeUntilTheyAreRun() {
        var queue = new TestQueue(bed, Kind.TASKS);
        Inbox<String> inbox = Inbox.of(mq, queue.settings());
        mq.template().tasks(queue.key()).schedule("late", "second", HOUR.multipliedBy(2));
        mq.template().tasks(queue.key()).schedule("soon", "first", HOUR);

        tester.exhaustRetries();
        tester.assertNoFailures();
        List<ScheduledMessage<String>> scheduled = tester.scheduled(queue.name(), String.class);
        assertThat(scheduled).extracting(ScheduledMessage::payload).containsExactly("first", "second");
        assertThat(scheduled.get(0).remaining()).isCloseTo(HOUR, Duration.ofMinutes(1));

        tester.runTaskNow(queue.key(), "late");
        assertThat(inbox.payloads()).containsExactly("second");
        assertThatThrownBy(() -> tester.runTaskNow(queue.key(), "late")).hasMessageContaining("Scheduled are: [soon]");
    }

    @ParameterizedTest
    @EnumSource(names = {"LIST", "STREAM"})
    void delayedSendsCanBeMadeDue(Kind kind) {
        var queue = new TestQueue(bed, kind);
        Inbox<String> inbox = Inbox.of(mq, queue.settings());
        queue.sender(mq).send("later", SendOptions.builder().delay(HOUR).build());

        assertThat(tester.runAllNow()).isEqualTo(1);

        assertThat(inbox.payloads()).containsExactly("later");
    }

    @Test
    void aBroadcastListenerIsWaitedForAndItsDeadLettersAreFound() {
        String key = bed.key("news");
        Inbox.of(
                mq, ListenerSettings.builder("cache").stream(key).broadcast(true), message -> message.deadLetter("no"));

        mq.template().stream(key).send(Map.of("value", "7"));

        assertThat(tester.deadLetters(QueueName.stream(key)))
                .extracting(letter -> tester.payloadOf(letter, Reading.class))
                .containsExactly(new Reading(7));
    }
}
