package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.TestQueue.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.redismq.BulkSendException;
import io.redismq.DestinationSettings;
import io.redismq.DestinationSettings.Overflow;
import io.redismq.ListenerSettings.Ack;
import io.redismq.MqMessage;
import io.redismq.QueueName.Kind;
import io.redismq.SendException;
import io.redismq.SendException.Reason;
import io.redismq.SendResult;
import io.redismq.setup.RedisMq;
import io.redismq.support.Inbox;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(
        names = {"LIST", "STREAM"},
        value = Kind.class)
class CapacityTest extends QueueContract {

    @Test
    void aSendPastTheCapacityIsRefusedUntilMessagesFinish() {
        RedisMq mq = bounded(3, Overflow.REFUSE);

        assertThatExceptionOfType(BulkSendException.class)
                .isThrownBy(() -> queue.sendAll(mq, numbers(5)))
                .withMessageContainingAll(queue.key(), "capacity")
                .satisfies(failure -> assertThat(failure.failures()).containsOnlyKeys(3, 4));
        Inbox<String> inbox = Inbox.of(mq, queue.settings().ack(Ack.MANUAL));
        inbox.awaitRuns(3);
        assertFull(mq);

        inbox.runs().get(0).ack();
        inbox.awaitCompleted(1);
        queue.send(mq, "fits");
        assertFull(mq);
        inbox.awaitRuns(4).forEach(MqMessage::ack);
    }

    @Test
    void theCapacityHoldsAcrossProducers() {
        List<CompletableFuture<SendResult>> sends =
                Stream.generate(() -> bounded(250, Overflow.REFUSE)).limit(3).toList().stream()
                        .flatMap(mq -> numbers(200).stream().map(queue.sender(mq)::sendAsync))
                        .toList();

        eventually(() -> assertThat(sends).allMatch(CompletableFuture::isDone));
        assertThat(sends)
                .filteredOn(CompletableFuture::isCompletedExceptionally)
                .hasSize(350);
        assertThat(queue.length()).isEqualTo(250);
    }

    @Test
    void dropOldestKeepsTheNewestAndCountsOnlyWhatItDrops() {
        RedisMq mq = bounded(3, Overflow.DROP_OLDEST);
        Inbox<String> inbox = Inbox.of(mq, queue.settings().concurrency(1));
        queue.send(mq, "first");
        inbox.awaitCompleted(1);
        inbox.container().stop();

        queue.sendAll(mq, numbers(7));
        queue.send(mq, "7");

        inbox.container().start();
        assertThat(inbox.awaitCompleted(4)).containsExactly("first", "5", "6", "7");
        queue.send(mq, "8", "9");
        assertThat(inbox.awaitCompleted(6)).endsWith("8", "9");
        assertThat(bed.redis().opsForHash().get(queue.keys("info").get(0), "dropped"))
                .isEqualTo("5");
    }

    private RedisMq bounded(long capacity, Overflow overflow) {
        return bed.instance(builder -> builder.destination(DestinationSettings.builder(queue.name())
                .capacity(capacity)
                .overflow(overflow)
                .build()));
    }

    private void assertFull(RedisMq mq) {
        assertThatExceptionOfType(SendException.class)
                .isThrownBy(() -> queue.sender(mq).send("too many"))
                .matches(failure -> failure.reason() == Reason.OVER_CAPACITY);
    }
}
