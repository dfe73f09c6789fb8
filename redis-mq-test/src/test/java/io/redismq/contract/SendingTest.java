package io.redismq.contract;

import static io.redismq.support.Bed.inBackground;
import static io.redismq.support.TestQueue.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Lists;
import io.redismq.BulkSendException;
import io.redismq.MqMessage;
import io.redismq.MqSender;
import io.redismq.QueueName.Kind;
import io.redismq.SendException;
import io.redismq.SendException.Reason;
import io.redismq.SendOptions;
import io.redismq.SendResult;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Inbox;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(
        names = {"LIST", "STREAM"},
        value = Kind.class)
class SendingTest extends QueueContract {

    @Test
    void storedMeansThatRedisHasIt() {
        SendResult result = queue.sender(bed.instance()).send("x");

        assertThat(result.status()).isEqualTo(SendResult.Status.STORED);
        assertThat(queue.length()).isOne();
    }

    @Test
    void sendsOfOneThreadAreStoredInOrderHoweverTheyAreMade() {
        RedisMq mq = bed.instance();
        MqSender sender = queue.sender(mq);

        for (List<String> some : Lists.partition(numbers(3000), 300)) {
            some.subList(0, 100).forEach(sender::sendAsync);
            sender.sendAsync(
                    some.get(100), SendOptions.builder().id(some.get(100)).build());
            sender.sendAll(some.subList(101, 299));
            sender.send(some.get(299));
        }

        assertThat(Inbox.of(mq, queue.settings().concurrency(1)).awaitCompleted(3000))
                .isEqualTo(numbers(3000));
    }

    @Test
    void manyThreadsShareCommitsAndEachGetsItsOwnResult() {
        MqSender sender = queue.sender(bed.instance());

        List<CompletableFuture<Void>> threads = numbers(8).stream()
                .map(thread -> inBackground(() -> numbers(50).forEach(number -> {
                    String id = thread + "-" + number;
                    assertThat(sender.send("x", SendOptions.builder().id(id).build()))
                            .isEqualTo(new SendResult(id, SendResult.Status.STORED));
                })))
                .toList();

        assertThat(threads).allSatisfy(thread -> assertThat(thread).succeedsWithin(Bed.PATIENCE));
        assertThat(queue.length()).isEqualTo(400);
    }

    @Test
    void optionsArriveAsTheyWereSent() {
        RedisMq mq = bed.instance();
        Inbox<String> inbox = Inbox.of(mq, queue.settings());
        SendOptions options = SendOptions.builder()
                .id("id 1")
                .messageKey("customer:7")
                .header("", "")
                .header("mq:id", "a header")
                .header("größe", "a\r\nb\0")
                .build();

        queue.sender(mq).send("x", options);

        assertThat(inbox.awaitRuns(1))
                .extracting(MqMessage::payload, MqMessage::id, MqMessage::messageKey, MqMessage::headers)
                .containsExactly(tuple("x", "id 1", "customer:7", options.headers()));
    }

    @Test
    void anOversizeSendIsRefused() {
        MqSender sender = queue.sender(bed.instance(builder -> builder.maxMessageSize(100)));

        assertThatExceptionOfType(SendException.class)
                .isThrownBy(() -> sender.send("x".repeat(101)))
                .withMessageContaining("max-message-size (100)")
                .matches(failure -> failure.reason() == Reason.BAD_MESSAGE);
        assertThat(queue.length()).isZero();
    }

    @Test
    void aMessageNearTheDefaultLimitIsSentRetriedAndHandled() {
        RedisMq mq = bed.instance();
        String large = "x".repeat((8 << 20) - 20);
        Inbox<String> inbox = Inbox.of(mq, queue.settings(), QueueContract::failOnce);

        queue.send(mq, large);

        assertThat(inbox.awaitCompleted(1)).extracting(large::equals).containsExactly(true, true);
    }

    @Test
    void aBulkSendNamesItsFailuresAndStoresTheRest() {
        RedisMq mq = bed.instance(builder -> builder.maxMessageSize(100));
        List<Object> payloads = Arrays.asList("a", "x".repeat(101), "b", new Unwritable(), null, "c");

        assertThatExceptionOfType(BulkSendException.class)
                .isThrownBy(() -> queue.sender(mq).sendAll(payloads))
                .withMessageStartingWith("3 of 6 failed")
                .satisfies(failure -> assertThat(failure.failures()).containsOnlyKeys(1, 3, 4))
                .matches(SendException::isRefused);

        assertThat(queue.sender(mq).sendAll(List.of())).isEmpty();
        assertThat(Inbox.of(mq, queue.settings().concurrency(1)).awaitCompleted(3))
                .containsExactly("a", "b", "c");
    }

    @Test
    void oneFailedSendFailsNoUnrelatedOne() {
        RedisMq mq = bed.instance();
        String occupied = bed.key("occupied");
        bed.redis().opsForValue().set(occupied, "a string");
        List<CompletableFuture<SendResult>> doomed = new ArrayList<>();
        List<CompletableFuture<SendResult>> sound = new ArrayList<>();

        for (String number : numbers(50)) {
            doomed.add(mq.template().list(occupied).sendAsync(number));
            doomed.add(queue.sender(mq).sendAsync(new Unwritable()));
            sound.add(queue.sender(mq).sendAsync(number));
        }

        assertThat(doomed)
                .allSatisfy(send -> assertThat(send)
                        .failsWithin(Bed.PATIENCE)
                        .withThrowableThat()
                        .withCauseInstanceOf(SendException.class));
        assertThat(sound).allSatisfy(send -> assertThat(send).succeedsWithin(Bed.PATIENCE));
        assertThat(queue.length()).isEqualTo(50);
    }

    @Test
    void aCallbackThatBlocksHoldsUpNoOtherSend() {
        MqSender sender = queue.sender(bed.instance());
        Thread test = Thread.currentThread();
        var blocked = new AtomicInteger();

        while (blocked.get() < 5) {
            sender.sendAsync("x").thenRun(() -> {
                if (!test.equals(Thread.currentThread())) {
                    blocked.incrementAndGet();
                    gate.passIgnoringInterrupts();
                }
            });
            assertThat(sender.sendAsync("y")).succeedsWithin(Bed.PATIENCE);
        }
    }

    @Test
    void callbacksMayWaitForSendsOfTheirOwn() {
        MqSender sender = queue.sender(bed.instance());

        CompletableFuture<?>[] chains = numbers(400).stream()
                .map(number -> sender.sendAsync(number)
                        .thenRun(() -> sender.sendAsync("second").join())
                        .thenRun(() -> sender.send("third")))
                .toArray(CompletableFuture<?>[]::new);

        assertThat(CompletableFuture.allOf(chains)).succeedsWithin(Bed.PATIENCE);
        assertThat(queue.length()).isEqualTo(1200);
    }

    @Test
    void closingFinishesTheSendsUnderWay() {
        RedisMq mq = bed.instance();
        List<CompletableFuture<SendResult>> sends =
                numbers(3000).stream().map(queue.sender(mq)::sendAsync).toList();

        mq.close();

        assertThat(queue.length()).isEqualTo(3000);
        assertThat(sends).allSatisfy(send -> assertThat(send).succeedsWithin(Bed.PATIENCE));
    }

    /** Has no JSON form, since it contains itself. */
    static final class Unwritable {
        public final Object self = this;
    }
}
