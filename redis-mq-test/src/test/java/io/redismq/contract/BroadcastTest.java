package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.TestQueue.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.MqMessage;
import io.redismq.support.Bed;
import io.redismq.support.Inbox;
import io.redismq.support.TestStream;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class BroadcastTest {

    @RegisterExtension
    final Bed bed = new Bed();

    private final TestStream stream = new TestStream(bed);

    @Test
    void everyRunningInstanceGetsEachEntrySentWhileItRuns() {
        stream.add("before");
        Inbox<String> one = Inbox.of(bed.instance(), stream.broadcast().concurrency(1));
        Inbox<String> other = Inbox.of(bed.instance(), stream.broadcast().concurrency(1));
        eventually(() -> assertThat(stream.groups()).hasSize(2));

        stream.send(bed.instance(), numbers(100));

        assertThat(one.awaitCompleted(100)).isEqualTo(numbers(100));
        assertThat(other.awaitCompleted(100)).isEqualTo(numbers(100));
    }

    @Test
    void aRetryStaysWithTheInstanceThatFailed() {
        Inbox<String> failing = Inbox.of(bed.instance(), stream.broadcast(), QueueContract::failOnce);
        Inbox<String> sound = Inbox.of(bed.instance(), stream.broadcast());
        eventually(() -> assertThat(stream.groups()).hasSize(2));

        stream.add("x");

        assertThat(failing.awaitCompleted(1)).containsExactly("x", "x");
        assertThat(sound.awaitCompleted(1)).containsExactly("x");
    }

    @Test
    void aStoppedListenerLeavesNothingBehindAndMissesWhatIsSentMeanwhile() {
        var settings = stream.broadcast().retryDelay(Duration.ofHours(1));
        Inbox<String> inbox = Inbox.of(bed.instance(), settings, QueueContract::fail);
        eventually(() -> assertThat(stream.groups()).hasSize(1));
        stream.add("first");
        inbox.awaitRuns(1);
        String group = stream.groups().get(0);
        assertThat(bed.redis().keys("*" + group)).isNotEmpty();

        inbox.container().stop();

        eventually(() -> assertThat(stream.groups()).isEmpty());
        assertThat(bed.redis().keys("*" + group)).isEmpty();
        stream.add("missed");
        inbox.container().start();
        eventually(() -> assertThat(stream.groups()).hasSize(1));
        stream.add("second");
        assertThat(inbox.awaitRuns(2)).extracting(MqMessage::payload).containsExactly("first", "second");
    }
}
