package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.TestQueue.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.redismq.DeadLetter;
import io.redismq.MqErrorHandler;
import io.redismq.MqMessage;
import io.redismq.QueueName.Kind;
import io.redismq.setup.RedisMq;
import io.redismq.support.Inbox;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Kind.class)
class DeadLetterTest extends QueueContract {

    @Test
    void aDeadLetterHasTheOriginalBytesTheCauseAndTheAttempts() {
        RedisMq mq = bed.instance();
        byte[] body = {0, (byte) 0xff, '\r', '\n', (byte) 0xc3};
        var inbox = new Inbox<byte[]>(mq, queue.settings().maxRetries(2), byte[].class, QueueContract::fail);

        queue.sendWithHeader(mq, body, "tenant", "a");

        DeadLetter letter = onlyDeadLetter();
        assertThat(letter.payload()).isEqualTo(body);
        assertThat(letter.headers()).isEqualTo(Map.of("tenant", "a"));
        assertThat(letter.queue()).isEqualTo(queue.name());
        assertThat(letter.cause()).isEqualTo("java.lang.IllegalStateException: attempt 3 failed");
        assertThat(letter.stackTrace()).contains("QueueContract.fail");
        assertThat(letter.attempts()).isEqualTo(3);
        assertThat(inbox.runs()).extracting(MqMessage::id).hasSize(3).containsOnly(letter.messageId());
        queue.awaitDrained();
    }

    @Test
    void aDeadLetterStaysInRedisWithNoExpiry() {
        RedisMq mq = bed.instance();
        Inbox.of(mq, queue.settings(), message -> message.deadLetter("no such customer"));

        queue.send(mq, "order 17");

        DeadLetter letter = onlyDeadLetter();
        mq.close();
        assertThat(letter.cause()).isEqualTo("no such customer");
        assertThat(letter.attempts()).isOne();
        assertThat(bed.redis()
                        .<String, String>opsForHash()
                        .get(queue.keys("letters").get(0), letter.id()))
                .endsWith("order 17");
        assertThat(queue.keys(".*"))
                .allSatisfy(key -> assertThat(bed.redis().getExpire(key)).isEqualTo(-1));
    }

    @Test
    void theErrorHandlerIsToldOfEachFailureInOrder() {
        List<MqErrorHandler.Failure> failures = new CopyOnWriteArrayList<>();
        RedisMq mq = bed.instance(builder -> builder.errorHandler(failures::add));
        Inbox.of(mq, queue.settings().maxRetries(1), QueueContract::fail);

        queue.send(mq, "x");

        String id = onlyDeadLetter().messageId();
        assertThat(failures)
                .extracting("listenerId", "queue", "messageId", "attempt", "cause.message", "willRetry")
                .containsExactly(
                        tuple(queue.key(), queue.name(), id, 1, "attempt 1 failed", true),
                        tuple(queue.key(), queue.name(), id, 2, "attempt 2 failed", false));
    }

    @Test
    void aBrokenAlertHandlerDisturbsNeitherMessagesNorOtherHandlers() {
        var told = new AtomicInteger();
        RedisMq mq = bed.instance(builder -> builder.errorHandler(failure -> {
                    throw new LinkageError();
                })
                .deadLetterHandler(letter -> {
                    throw new IOException();
                })
                .deadLetterHandler(letter -> told.incrementAndGet()));
        Inbox<String> inbox = Inbox.of(mq, queue.settings().maxRetries(0), QueueContract::fail);

        queue.sendAll(mq, numbers(20));

        eventually(() -> assertThat(told).hasValue(20));
        queue.awaitDrained();
        assertThat(inbox.payloads()).containsExactlyInAnyOrderElementsOf(numbers(20));
    }

    @Test
    void aBlockedAlertHandlerHoldsUpNoMessage() {
        RedisMq mq = bed.instance(builder -> builder.deadLetterHandler(letter -> gate.pass()));
        Inbox<String> inbox = Inbox.of(mq, queue.settings(), message -> {
            if (message.payload().equals("bad")) {
                message.deadLetter("bad");
            }
        });
        queue.send(mq, "bad");
        onlyDeadLetter();

        queue.send(mq, "good");

        assertThat(inbox.awaitCompleted(1)).containsExactly("bad", "good");
    }

    @Test
    void aHugeOrCircularExceptionIsCutDown() {
        RedisMq mq = bed.instance();
        Inbox.of(mq, queue.settings().maxRetries(0), message -> {
            var inner = new IOException("inner");
            var outer = new IOException("x".repeat(1_000_000), inner);
            inner.initCause(outer);
            throw outer;
        });

        queue.send(mq, "x");

        assertThat(onlyDeadLetter().cause()).hasSizeLessThanOrEqualTo(1000);
        assertThat(onlyDeadLetter().stackTrace()).contains("inner").hasSizeLessThan(10_000);
    }
}
