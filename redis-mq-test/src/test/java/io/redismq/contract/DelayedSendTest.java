package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.DestinationSettings;
import io.redismq.MqMessage;
import io.redismq.MqSender;
import io.redismq.QueueName;
import io.redismq.SendOptions;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Inbox;
import io.redismq.support.TestQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Sends with a delay or a time of delivery. */
@ParameterizedClass
@EnumSource(names = {"LIST", "STREAM"})
@Execution(ExecutionMode.CONCURRENT)
class DelayedSendTest {

    @RegisterExtension
    final Bed bed = new Bed();

    private final TestQueue queue;

    DelayedSendTest(QueueName.Kind kind) {
        queue = new TestQueue(bed, kind);
    }

    @Test
    void aMessageArrivesWhenItIsDueWithItsOptionsAndHoldsUpNoOther() {
        RedisMq mq = bed.instance();
        Map<String, Instant> arrivals = new ConcurrentHashMap<>();
        Inbox<String> inbox = Inbox.of(
                mq, queue.settings().concurrency(1), message -> arrivals.put(message.payload(), Instant.now()));
        MqSender sender = queue.sender(mq);
        Instant start = Instant.now();

        sender.send("reminder", SendOptions.builder().delay(Duration.ofHours(1)).build());
        sender.send("plain");
        sender.send(
                "delayed",
                SendOptions.builder()
                        .id("d1")
                        .messageKey("k")
                        .header("h", "v")
                        .delay(ofMillis(300))
                        .build());

        assertThat(inbox.awaitCompleted(2)).containsExactly("plain", "delayed");
        MqMessage<String> delayed = inbox.runs().get(1);
        assertThat(delayed.dueAt()).isBetween(start.plusMillis(300), arrivals.get("delayed"));
        assertThat(delayed.id()).isEqualTo("d1");
        assertThat(delayed.messageKey()).isEqualTo("k");
        assertThat(delayed.headers()).isEqualTo(Map.of("h", "v"));
    }

    @Test
    void messagesWithOneTimeKeepTheirOrderAndEqualOnesAreAllDelivered() {
        RedisMq mq = bed.instance();
        SendOptions together =
                SendOptions.builder().deliverAt(Instant.now().plusMillis(500)).build();
        List<String> sent =
                IntStream.range(0, 1500).mapToObj(i -> "m" + (1500 - i) / 2).toList();

        sent.stream()
                .map(payload -> queue.sender(mq).sendAsync(payload, together))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(Inbox.of(mq, queue.settings().concurrency(1)).awaitCompleted(1500))
                .isEqualTo(sent);
    }

    @Test
    void aTimeInThePastArrivesNowAndAFarOneWaits() {
        RedisMq mq = bed.instance();

        queue.sender(mq)
                .send("far", SendOptions.builder().deliverAt(Instant.MAX).build());
        queue.sender(mq)
                .send("past", SendOptions.builder().deliverAt(Instant.MIN).build());

        assertThat(Inbox.of(mq, queue.settings()).awaitCompleted(1)).containsExactly("past");
    }

    @Test
    void anInstanceThatOnlySendsDeliversToo() {
        queue.sender(bed.instance())
                .send("body", SendOptions.builder().delay(ofMillis(100)).build());

        eventually(() -> assertThat(queue.length()).isOne());
    }

    @Test
    void aListenerStartedAfterTheSenderHasGoneDeliversIt() {
        sendAndLeave();

        assertThat(Inbox.of(bed.instance(), queue.settings()).awaitCompleted(1)).containsExactly("body");
    }

    @Test
    void aRestartedSenderThatDeclaresTheDestinationDeliversBeforeItSendsAnything() {
        sendAndLeave();

        bed.instance(builder ->
                builder.destination(DestinationSettings.builder(queue.name()).build()));

        eventually(() -> assertThat(queue.length()).isOne());
    }

    @Test
    void aRestartedSenderDeliversOnceItHasAskedForTheDestination() {
        sendAndLeave();

        queue.sender(bed.instance());

        eventually(() -> assertThat(queue.length()).isOne());
    }

    @Test
    void severalInstancesDeliverEachMessageOnce() {
        List<RedisMq> fleet = Stream.generate(bed::instance).limit(3).toList();
        Inbox<String> inbox = Inbox.of(fleet.get(0), queue.settings());

        for (int i = 0; i < 150; i++) {
            queue.sender(fleet.get(i % 3))
                    .send("m" + i, SendOptions.builder().delay(ofMillis(i)).build());
        }

        assertThat(inbox.awaitCompleted(150)).hasSize(150).doesNotHaveDuplicates();
    }

    private void sendAndLeave() {
        try (RedisMq sender = bed.instance()) {
            queue.sender(sender)
                    .send("body", SendOptions.builder().delay(ofSeconds(2)).build());
        }
    }
}
