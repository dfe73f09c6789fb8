package io.redismq.contract;

import static io.redismq.support.Bed.throughout;
import static io.redismq.support.TestQueue.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.ListenerSettings;
import io.redismq.ListenerSettingsBuilder;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Gate;
import io.redismq.support.Inbox;
import io.redismq.support.TestStream;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A listener keeps its place in the streams and partitions that its workers have no time for. */
class UnreadShardTest {

    @RegisterExtension
    final Bed bed = new Bed();

    private final TestStream stream = new TestStream(bed);
    private final Gate gate = new Gate();

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyPartitionIsReadFromTheMomentThatTheListenerStarted(boolean broadcast) {
        RedisMq mq = stream.instance(settings -> settings.partitions(64));
        stream.send(mq, numbers(64));
        ListenerSettingsBuilder settings =
                broadcast ? stream.broadcast() : stream.group("g").startFrom("latest");
        Inbox<String> inbox = Inbox.of(mq, settings.concurrency(1), message -> gate.pass());

        List<String> later = numbers(128).subList(64, 128);
        stream.send(mq, later);
        gate.open();

        assertThat(inbox.awaitCompleted(64)).containsExactlyInAnyOrderElementsOf(later);
    }

    @Test
    void aBroadcastListenerThatIsBusyWithOneStreamKeepsItsRetriesOnAnother() {
        RedisMq mq = bed.instance();
        String other = bed.key("other");
        ListenerSettingsBuilder settings = ListenerSettings.builder(other).stream(stream.key(), other)
                .broadcast(true)
                .concurrency(1)
                .lease(Duration.ofSeconds(1));
        Inbox<String> inbox = Inbox.of(mq, settings, message -> {
            if (message.payload().equals("slow")) {
                gate.pass();
            } else if (message.attempt() == 1) {
                mq.template().stream(other).send("slow");
                message.retryAfter(Duration.ofSeconds(2));
            }
        });
        stream.send(mq, List.of("retried"));
        inbox.awaitRuns(2);

        throughout(
                Duration.ofSeconds(3).plus(TestStream.A_PASS),
                () -> assertThat(stream.groups()).hasSize(1));
        gate.open();

        assertThat(inbox.awaitCompleted(2)).containsExactlyInAnyOrder("retried", "slow", "retried");
    }
}
