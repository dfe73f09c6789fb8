package io.redismq.contract;

import static io.redismq.support.TestQueue.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.QueueName;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Inbox;
import io.redismq.support.TestQueue;
import java.time.Duration;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A message that needs a fetch of its own gets one, whatever else is waiting. */
class LargeRetryTest {

    private static final String LARGE = "x".repeat(3 << 20);

    @RegisterExtension
    final Bed bed = new Bed();

    @ParameterizedTest
    @EnumSource(names = {"LIST", "STREAM"})
    void aLargeRetryDoesNotWaitForTheBacklogToEnd(QueueName.Kind kind) {
        var queue = new TestQueue(bed, kind);
        RedisMq mq = bed.instance();
        queue.send(mq, LARGE);
        queue.sendAll(mq, numbers(10_000));

        Inbox<String> inbox = Inbox.of(mq, queue.settings().concurrency(1), message -> {
            if (message.payload().equals(LARGE) && message.attempt() == 1) {
                message.retryAfter(Duration.ZERO);
            }
        });

        assertThat(inbox.awaitCompleted(10_001).lastIndexOf(LARGE)).isBetween(1, 9_000);
    }

    @ParameterizedTest
    @EnumSource(names = {"LIST", "STREAM"})
    void aLargeMessageDoesNotWaitForTheRetriesToEnd(QueueName.Kind kind) {
        var queue = new TestQueue(bed, kind);
        RedisMq mq = bed.instance();
        queue.sendAll(mq, numbers(200));
        queue.send(mq, LARGE);

        Inbox<String> inbox = Inbox.of(mq, queue.settings().concurrency(1), message -> {
            if (!message.payload().equals(LARGE)) {
                Thread.sleep(1);
                message.defer(Duration.ZERO);
            }
        });

        inbox.awaitCompleted(1);
        assertThat(inbox.payloads().contains(LARGE)).isTrue();
    }
}
