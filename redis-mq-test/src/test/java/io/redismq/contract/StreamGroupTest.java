package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Bed.inBackground;
import static io.redismq.support.Bed.throughout;
import static io.redismq.support.TestQueue.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.redismq.DeadLetter;
import io.redismq.ListenerSettings.Ack;
import io.redismq.MqMessage;
import io.redismq.QueueName;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Gate;
import io.redismq.support.Inbox;
import io.redismq.support.Logs;
import io.redismq.support.TestQueue;
import io.redismq.support.TestStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.data.domain.Range;
import org.springframework.data.redis.connection.stream.MapRecord;
import org.springframework.data.redis.connection.stream.RecordId;

@Execution(ExecutionMode.CONCURRENT)
class StreamGroupTest {

    @RegisterExtension
    final Bed bed = new Bed();

    private final TestStream stream = new TestStream(bed);

    @Test
    void racingInstancesCreateTheStreamAndOneGroup() {
        List<Inbox<String>> inboxes = new CopyOnWriteArrayList<>();
        Stream.generate(bed::instance).limit(4).toList().stream()
                .map(mq -> inBackground(() -> inboxes.add(Inbox.of(mq, stream.group("g")))))
                .toList()
                .forEach(CompletableFuture::join);
        eventually(() -> assertThat(stream.groups()).containsExactly("g"));

        stream.send(bed.instance(), numbers(100));

        eventually(
                () -> assertThat(inboxes).flatMap(Inbox::payloads).containsExactlyInAnyOrderElementsOf(numbers(100)));
        assertThat(inboxes)
                .allSatisfy(inbox -> assertThat(inbox.statistics().problem()).isNull());
    }

    @Test
    void aNewGroupStartsFromTheEarliestEntryTheLatestOrAnId() {
        stream.add("a");
        String second = stream.add("b");
        stream.add("c");
        RedisMq mq = bed.instance();
        Inbox<String> earliest = Inbox.of(mq, stream.group("earliest").concurrency(1));
        Inbox<String> latest =
                Inbox.of(mq, stream.group("latest").concurrency(1).startFrom("latest"));
        Inbox<String> after = Inbox.of(mq, stream.group("after").concurrency(1).startFrom(second));
        eventually(() -> assertThat(stream.groups()).hasSize(3));

        stream.add("d");

        assertThat(earliest.awaitCompleted(4)).containsExactly("a", "b", "c", "d");
        assertThat(latest.awaitCompleted(1)).containsExactly("d");
        assertThat(after.awaitCompleted(2)).containsExactly("c", "d");
    }

    @Test
    void startFromDoesNotMoveAGroupThatExists() {
        stream.createGroup("g");
        stream.add("waiting");

        Inbox<String> inbox = Inbox.of(bed.instance(), stream.group("g").startFrom("latest"));

        assertThat(inbox.awaitCompleted(1)).containsExactly("waiting");
    }

    @Test
    void aDeletedStreamComesBackWithNothingSkippedAndItsRunningEntryKept() {
        var gate = new Gate();
        Inbox<String> inbox =
                Inbox.of(bed.instance(), stream.group("g").startFrom("latest").concurrency(1), message -> {
                    gate.pass();
                    QueueContract.failOnce(message);
                });
        eventually(() -> assertThat(stream.groups()).hasSize(1));
        stream.add("before");
        inbox.awaitRuns(1);

        bed.redis().delete(stream.key());
        stream.add("after");
        gate.open();

        assertThat(inbox.awaitCompleted(2)).containsExactlyInAnyOrder("before", "before", "after", "after");
    }

    @Test
    void aDestroyedGroupIsMadeAgain() {
        Inbox<String> inbox = Inbox.of(bed.instance(), stream.group("g"));
        eventually(() -> assertThat(stream.groups()).hasSize(1));

        stream.redis().destroyGroup(stream.key(), "g");
        stream.add("x");

        assertThat(inbox.awaitCompleted(1)).containsExactly("x");
    }

    @Test
    void consumersHaveUniqueNamesOrTheGivenOneAndLeaveWhenTheyStop() {
        List<RedisMq> instances = List.of(bed.instance(), bed.instance(), bed.instance());
        List<Inbox<String>> inboxes = List.of(
                Inbox.of(instances.get(0), stream.group("g").ack(Ack.MANUAL).concurrency(1)),
                Inbox.of(instances.get(1), stream.group("g").ack(Ack.MANUAL).concurrency(1)),
                Inbox.of(
                        instances.get(2),
                        stream.group("g").ack(Ack.MANUAL).concurrency(1).consumerName("pod-3")));
        stream.send(instances.get(0), numbers(3));
        inboxes.forEach(inbox -> inbox.awaitRuns(1));

        assertThat(stream.consumers("g")).hasSize(3).containsOnlyOnce("pod-3");

        inboxes.forEach(inbox -> inbox.runs().get(0).ack());
        instances.forEach(RedisMq::close);
        eventually(() -> assertThat(stream.consumers("g")).isEmpty());
        assertThat(stream.groups()).containsExactly("g");
    }

    @Test
    void anotherProgramsEntriesAreClaimedOnlyAfterForeignClaimAfter() {
        stream.createGroup("g");
        stream.send(bed.instance(), numbers(251));
        long heldAt = System.nanoTime();
        stream.hold("g", "legacy", 250);
        var firstClaim = new AtomicLong();
        var settings = stream.group("g").lease(Duration.ofSeconds(1)).foreignClaimAfter(Duration.ofSeconds(3));

        Inbox<String> inbox = Inbox.of(bed.instance(), settings, message -> {
            if (!message.payload().equals("250")) {
                firstClaim.compareAndSet(0, System.nanoTime());
            }
        });

        assertThat(inbox.awaitCompleted(251)).containsOnlyOnceElementsOf(numbers(251));
        assertThat(Duration.ofNanos(firstClaim.get() - heldAt)).isGreaterThan(Duration.ofMillis(2990));
        assertThat(stream.pending("g")).isZero();
        assertThat(stream.consumers("g")).contains("legacy");
    }

    @Test
    void aRunningEntryNeverLooksIdleToAnotherProgram() {
        Inbox<String> inbox =
                Inbox.of(bed.instance(), stream.group("g").ack(Ack.MANUAL).lease(Duration.ofSeconds(1)));
        stream.add("x");
        inbox.awaitRuns(1);
        throughout(Duration.ofSeconds(1), () -> assertThat(stream.pending("g")).isOne());

        eventually(() -> assertThat(stream.redis().pending(stream.key(), "g", Range.unbounded(), 1))
                .singleElement()
                .satisfies(entry -> {
                    assertThat(entry.getElapsedTimeSinceLastDelivery()).isLessThan(Duration.ofMillis(900));
                    assertThat(entry.getTotalDeliveryCount()).isOne();
                }));
        inbox.runs().get(0).ack();
    }

    @Test
    void aPendingEntryThatSomeoneDeletedIsReportedAsLostAndConsumptionGoesOn() {
        Logs logs = bed.closing(new Logs());
        stream.createGroup("g");
        String deleted = stream.add("deleted");
        String kept = stream.add("kept");
        stream.hold("g", "legacy", 2);
        stream.redis().delete(stream.key(), deleted);

        Inbox<String> inbox = Inbox.of(bed.instance(), stream.group("g").foreignClaimAfter(Duration.ofMillis(1)));

        inbox.awaitCompleted(1);
        stream.add("later");
        assertThat(inbox.awaitCompleted(2)).containsExactly("kept", "later");
        assertThat(inbox.runs().get(0).id()).isEqualTo(kept);
        assertThat(inbox.statistics().lost()).isOne();
        assertThat(stream.pending("g")).isZero();
        eventually(() -> assertThat(logs.containing(stream.key())).anyMatch(line -> line.contains("they are lost")));
    }

    @Test
    void anOversizeEntryThatAnotherProgramHeldIsADeadLetterToo() {
        stream.createGroup("g");
        String huge = stream.add("x".repeat(5000));
        stream.add("small");
        stream.hold("g", "legacy", 2);

        RedisMq mq = bed.instance(builder -> builder.maxMessageSize(1000));
        Inbox<String> inbox = Inbox.of(mq, stream.group("g").foreignClaimAfter(Duration.ofMillis(1)));

        assertThat(inbox.awaitCompleted(1)).extracting(String::length).containsExactly(5);
        eventually(() ->
                assertThat(bed.deadLetters()).extracting(DeadLetter::messageId).containsExactly(huge));
        assertThat(stream.pending("g")).isZero();
    }

    @Test
    void ourOwnEntriesSurviveBeingTrimmedAwayWhileLeased() {
        Inbox<String> stale = Inbox.of(
                bed.instance(), stream.group("g").ack(Ack.MANUAL).concurrency(1).lease(Duration.ofMinutes(10)));
        String id = stream.add("x");
        stale.awaitRuns(1);

        stream.redis().trim(stream.key(), 0);
        TestQueue.expireLeases(bed, stream.key());
        Inbox<String> heir = Inbox.of(bed.instance(), stream.group("g"));

        assertThat(heir.awaitCompleted(1)).containsExactly("x");
        assertThat(heir.runs().get(0).id()).isEqualTo(id);
        assertThat(stream.pending("g")).isZero();
        stale.runs().get(0).ack();
    }

    @Test
    void anEntryThatKeepsBeingDeliveredWithoutAnOutcomeIsADeadLetter() {
        String id = stream.add("x");
        var settings = stream.group("g").ack(Ack.MANUAL).concurrency(1).lease(Duration.ofMinutes(10));
        List<MqMessage<String>> abandoned = new ArrayList<>();

        for (int i = 0; i < 5; i++) {
            abandoned.addAll(Inbox.of(bed.instance(), settings).awaitRuns(1));
            TestQueue.expireLeases(bed, stream.key());
        }
        Inbox<String> last = Inbox.of(bed.instance(), settings);

        eventually(() ->
                assertThat(bed.deadLetters()).extracting(DeadLetter::messageId).containsExactly(id));
        assertThat(bed.deadLetters().get(0).cause()).contains("5 times without an outcome");
        assertThat(last.runs()).isEmpty();
        abandoned.forEach(MqMessage::ack);
    }

    @Test
    void retriesAndDeadLettersBelongToOneGroup() {
        RedisMq mq = bed.instance();
        Inbox<String> failing = Inbox.of(mq, stream.group("failing").maxRetries(2), QueueContract::fail);
        Inbox<String> sound = Inbox.of(mq, stream.group("sound"));

        String id = mq.template().stream(stream.key()).send("x").id();

        eventually(() -> assertThat(bed.deadLetters())
                .extracting(DeadLetter::queue)
                .containsExactly(QueueName.stream(stream.key(), "failing")));
        sound.awaitCompleted(1);
        assertThat(failing.runs()).extracting(MqMessage::id).containsExactly(id, id, id);
        assertThat(sound.runs()).extracting(MqMessage::id, MqMessage::attempt).containsExactly(tuple(id, 1));
        assertThat(stream.length()).isOne();
    }

    @Test
    void largeEntriesAreReadAgainWhateverTheirIds() {
        List<String> ids =
                List.of("0-1", "0-2", "1-0", "10-0", "10-10", "1000-18446744073709551615", "18446744073709551615-0");
        for (int i = 0; i < ids.size(); i++) {
            // Each is too large for a fetch that is sized for the one before it.
            Map<String, String> fields = Map.of("payload", "x".repeat(i % 2 == 0 ? 300_000 : 1));
            stream.redis().add(MapRecord.create(stream.key(), fields).withId(RecordId.of(ids.get(i))));
        }

        Inbox<String> inbox = Inbox.of(bed.instance(), stream.group("g").concurrency(1));

        inbox.awaitCompleted(ids.size());
        assertThat(inbox.runs()).extracting(MqMessage::id).isEqualTo(ids);
        assertThat(stream.pending("g")).isZero();
    }

    @Test
    void readingAnEntryAgainKeepsTheLagThatRedisReports() {
        stream.createGroup("g");
        stream.send(bed.instance(), List.of("a", "b", "x".repeat(300_000), "c", "d"));
        boolean knowsLag = lag() != null;

        Inbox<String> inbox =
                Inbox.of(bed.instance(), stream.group("g").ack(Ack.MANUAL).concurrency(3));

        inbox.awaitRuns(3);
        assertThat(lag()).isEqualTo(knowsLag ? (Object) 2L : null);
        inbox.runs().forEach(MqMessage::ack);
        inbox.awaitRuns(5).forEach(MqMessage::ack);
    }

    private @Nullable Object lag() {
        return stream.redis().groups(stream.key()).get(0).getRaw().get("lag");
    }
}
