package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.TestQueue.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.redismq.ListenerSettings.Ack;
import io.redismq.MqMessage;
import io.redismq.QueueName.Kind;
import io.redismq.SendException;
import io.redismq.SendException.Reason;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Inbox;
import io.redismq.support.TestQueue;
import io.redismq.support.TestStream;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.data.redis.connection.stream.MapRecord;
import org.springframework.data.redis.connection.stream.RecordId;

@Execution(ExecutionMode.CONCURRENT)
class StreamRetentionTest {

    @RegisterExtension
    final Bed bed = new Bed();

    private final TestStream stream = new TestStream(bed);

    @Test
    void maxLengthKeepsWhatADeclaredGroupHasNotReadAndThenTheNewestFinishedEntries() {
        RedisMq mq = stream.instance(settings -> settings.maxLength(10).groups(List.of("later")));
        stream.send(mq, numbers(500));
        Inbox.of(mq, stream.group("now")).awaitCompleted(500);
        stream.assertSettlesAt(500);

        assertThat(Inbox.of(mq, stream.group("later").startFrom("latest")).awaitCompleted(500))
                .hasSize(500);

        stream.awaitLength(10);
        assertThat(Inbox.of(mq, stream.group("last").concurrency(1)).awaitCompleted(10))
                .isEqualTo(numbers(500).subList(490, 500));
    }

    @Test
    void anEntryThatAnyConsumerHoldsIsNeverTrimmed() {
        RedisMq mq = stream.instance(settings -> settings.maxLength(0));
        stream.createGroup("g");
        stream.send(mq, numbers(250));
        Inbox<String> inbox = Inbox.of(mq, stream.group("g"));
        inbox.awaitCompleted(250);
        inbox.container().stop();
        stream.send(mq, numbers(250));
        stream.hold("g", "legacy", 1);

        inbox.container().start();

        inbox.awaitCompleted(499);
        stream.assertSettlesAt(250);
    }

    @Test
    void maxAgeTrimsOnlyEntriesThatAreOldAndFinished() {
        stream.createGroup("g");
        numbers(3)
                .forEach(sequence -> stream.redis()
                        .add(MapRecord.create(stream.key(), Map.of("payload", "old"))
                                .withId(RecordId.of("1000-" + sequence))));
        stream.add("young");
        RedisMq mq = stream.instance(settings -> settings.maxAge(Duration.ofHours(1)));
        stream.assertSettlesAt(4);

        Inbox.of(mq, stream.group("g")).awaitCompleted(4);

        stream.awaitLength(1);
    }

    @Test
    void deleteOnAckRemovesAnEntryOnceEveryGroupHasAcknowledgedIt() {
        RedisMq mq = stream.instance(settings -> settings.deleteOnAck(true).groups(List.of("slow")));
        stream.send(mq, numbers(3));
        Inbox.of(mq, stream.group("quick")).awaitCompleted(3);
        Inbox<String> slow = Inbox.of(mq, stream.group("slow").ack(Ack.MANUAL));
        slow.awaitRuns(3);
        assertThat(stream.length()).isEqualTo(3);

        slow.runs().stream().filter(run -> !run.payload().equals("0")).forEach(MqMessage::ack);
        slow.awaitCompleted(2);
        assertThat(stream.length()).isOne();

        slow.runs().forEach(MqMessage::ack);
        slow.awaitCompleted(3);
        assertThat(stream.length()).isZero();
    }

    @Test
    void aRetryOutlivesTheTrimmingOfItsEntry() {
        RedisMq mq = stream.instance(settings -> settings.deleteOnAck(true));
        Inbox<String> inbox = Inbox.of(mq, stream.group("g"), message -> {
            if (stream.length() > 0) {
                message.retryAfter(Duration.ZERO);
            }
        });

        stream.send(mq, List.of("x"));

        assertThat(inbox.awaitCompleted(1)).containsExactly("x", "x");
    }

    @Test
    void aConfiguredStreamWithoutGroupsIsTrimmed() {
        stream.send(stream.instance(settings -> settings.maxLength(5)), numbers(300));

        stream.awaitLength(5);
    }

    @Test
    @Tag("heavy")
    void byDefaultOnlyOurOwnStreamWithAGroupIsTrimmedToAHundredThousand() {
        RedisMq mq = bed.instance();
        String foreign = bed.key("foreign");
        String groupless = bed.key("groupless");
        stream.redis().createGroup(foreign, "g");
        List<String> entries = Collections.nCopies(100_500, "x");
        List.of(foreign, groupless, stream.key())
                .forEach(key -> mq.template().stream(key).sendAll(entries));

        for (String key : List.of(foreign, stream.key())) {
            var listener = mq.listeners()
                    .register(TestQueue.settings(Kind.STREAM, key).group("g").build(), String.class, message -> {});
            eventually(() -> assertThat(listener.statistics().completed()).isEqualTo(100_500));
        }

        stream.assertSettlesAt(100_000);
        assertThat(stream.redis().size(foreign)).isEqualTo(100_500);
        assertThat(stream.redis().size(groupless)).isEqualTo(100_500);
    }

    @Test
    void capacityFollowsTheSlowestGroup() {
        RedisMq mq = stream.instance(settings -> settings.capacity(5).groups(List.of("slow")));
        eventually(() -> assertThat(stream.groups()).containsExactly("slow"));
        stream.send(mq, numbers(5));
        Inbox.of(mq, stream.group("quick")).awaitCompleted(5);

        assertThatExceptionOfType(SendException.class)
                .isThrownBy(() -> stream.send(mq, List.of("x")))
                .matches(failure -> failure.reason() == Reason.OVER_CAPACITY);

        Inbox.of(mq, stream.group("slow")).awaitCompleted(5);
        stream.send(mq, numbers(5));
        assertThat(stream.length()).isEqualTo(10);
    }

    @Test
    void entriesThatSomeoneTrimmedUnreadTakeUpNoCapacity() {
        RedisMq mq = stream.instance(settings -> settings.capacity(300));
        Inbox<String> inbox = Inbox.of(mq, stream.group("g"));
        stream.send(mq, List.of("x"));
        inbox.awaitCompleted(1);
        inbox.container().stop();
        stream.send(mq, numbers(300));
        stream.redis().trim(stream.key(), 0);
        inbox.container().start();
        stream.send(mq, numbers(300));
        inbox.awaitCompleted(301);
        inbox.container().stop();

        stream.send(mq, numbers(150));
        stream.send(mq, numbers(150));

        assertThat(stream.length()).isEqualTo(600);
    }
}
