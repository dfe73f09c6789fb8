package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.TestQueue.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.redismq.ListenerStatistics;
import io.redismq.MqMessage;
import io.redismq.QueueName.Kind;
import io.redismq.RetrySettings;
import io.redismq.setup.RedisMq;
import io.redismq.support.Inbox;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Kind.class)
class RetryTest extends QueueContract {

    @Test
    void aFailedMessageComesAgainWithTheSameIdAndHeaders() {
        RedisMq mq = bed.instance();
        Inbox<String> inbox = Inbox.of(mq, queue.settings(), QueueContract::failOnce);

        queue.sendWithHeader(mq, "x", "tenant", "a");

        inbox.awaitCompleted(1);
        queue.awaitDrained();
        MqMessage<String> first = inbox.runs().get(0);
        assertThat(inbox.runs())
                .extracting(MqMessage::attempt, MqMessage::id, MqMessage::headers, MqMessage::sentAt)
                .containsExactly(
                        tuple(1, first.id(), Map.of("tenant", "a"), first.sentAt()),
                        tuple(2, first.id(), Map.of("tenant", "a"), first.sentAt()));
    }

    @Test
    void eachWaitIsLongerThanTheLast() {
        RedisMq mq = bed.instance();
        List<Long> starts = new CopyOnWriteArrayList<>();
        Inbox.of(mq, queue.settings().retryDelay(Duration.ofMillis(50)).retryMultiplier(3), message -> {
            starts.add(System.nanoTime());
            fail(message);
        });

        queue.send(mq, "x");

        assertThat(onlyDeadLetter().attempts()).isEqualTo(4);
        assertThat(starts).hasSize(4);
        assertThat(Duration.ofNanos(starts.get(1) - starts.get(0))).isGreaterThan(Duration.ofMillis(50));
        assertThat(Duration.ofNanos(starts.get(2) - starts.get(1))).isGreaterThan(Duration.ofMillis(150));
        assertThat(Duration.ofNanos(starts.get(3) - starts.get(2))).isGreaterThan(Duration.ofMillis(450));
    }

    @Test
    void unlimitedRetriesGoOnAtTheLongestDelay() {
        RedisMq mq = bed.instance();
        var settings = queue.settings()
                .maxRetries(RetrySettings.UNLIMITED)
                .retryMultiplier(1000)
                .retryMaxDelay(Duration.ofMillis(10));
        Inbox<String> inbox = Inbox.of(mq, settings, message -> {
            if (message.attempt() < 20) {
                fail(message);
            }
        });

        queue.send(mq, "x");

        assertThat(inbox.awaitCompleted(1)).hasSize(20);
    }

    @Test
    void anErrorIsAFailureLikeAnyOther() {
        RedisMq mq = bed.instance();
        Inbox.of(mq, queue.settings().maxRetries(1), message -> {
            throw new StackOverflowError();
        });

        queue.send(mq, "x");

        assertThat(onlyDeadLetter().cause()).contains("StackOverflowError");
        assertThat(onlyDeadLetter().attempts()).isEqualTo(2);
    }

    @Test
    void aHopelessExceptionIsNotRetriedEvenAsASubtypeOrACause() {
        RedisMq mq = bed.instance();
        Inbox<String> inbox =
                Inbox.of(mq, queue.settings().noRetryOn(List.of(IllegalArgumentException.class)), message -> {
                    if (message.payload().equals("hopeless")) {
                        throw new IOException(new NumberFormatException());
                    }
                    failOnce(message);
                });

        queue.send(mq, "hopeless", "passing");

        assertThat(onlyDeadLetter().attempts()).isOne();
        assertThat(inbox.awaitCompleted(1)).containsExactlyInAnyOrder("hopeless", "passing", "passing");
    }

    @Test
    void aMessagePastItsMaxAgeIsNeitherRetriedNorDeferredAgain() {
        RedisMq mq = bed.instance();
        var settings = queue.settings().maxRetries(RetrySettings.UNLIMITED).retryMaxAge(Duration.ofMillis(300));
        Inbox.of(mq, settings, message -> {
            if (message.payload().equals("deferring")) {
                message.defer(Duration.ofMillis(50));
            }
            fail(message);
        });
        Instant sent = Instant.now();

        queue.send(mq, "failing", "deferring");

        eventually(() -> assertThat(bed.deadLetters()).hasSize(2));
        assertThat(bed.deadLetters()).allSatisfy(letter -> {
            assertThat(letter.cause()).contains("retry.max-age");
            assertThat(letter.diedAt()).isAfter(sent.plusMillis(298));
        });
    }

    @Test
    void retryAfterChoosesTheDelayAndSpendsAnAttempt() {
        RedisMq mq = bed.instance();
        var settings = queue.settings().retryDelay(Duration.ofHours(1)).maxRetries(2);
        Inbox<String> inbox = Inbox.of(mq, settings, message -> message.retryAfter(Duration.ofMillis(20)));

        queue.send(mq, "x");

        assertThat(onlyDeadLetter().cause()).contains("retry.max-retries");
        assertThat(inbox.runs()).extracting(MqMessage::attempt).containsExactly(1, 2, 3);
    }

    @Test
    void deferSpendsNoAttempt() {
        RedisMq mq = bed.instance();
        var deferrals = new AtomicInteger();
        Inbox<String> inbox = Inbox.of(mq, queue.settings().maxRetries(0), message -> {
            if (deferrals.incrementAndGet() <= 7) {
                message.defer(Duration.ofMillis(30));
            }
        });
        long sent = System.nanoTime();

        queue.send(mq, "x");

        inbox.awaitCompleted(1);
        assertThat(Duration.ofNanos(System.nanoTime() - sent)).isGreaterThan(Duration.ofMillis(7 * 30));
        assertThat(inbox.runs()).extracting(MqMessage::attempt).hasSize(8).containsOnly(1);
        assertThat(inbox.runs())
                .extracting(MqMessage::id)
                .containsOnly(inbox.runs().get(0).id());
        assertThat(inbox.statistics().retried()).isZero();
    }

    @Test
    void waitingRetriesHoldNoWorkerAndBlockNothing() {
        RedisMq mq = bed.instance();
        var settings = queue.settings().concurrency(1).retryDelay(Duration.ofHours(1));
        Inbox<String> inbox = Inbox.of(mq, settings, message -> {
            if (!message.payload().equals("good")) {
                fail(message);
            }
        });

        queue.sendAll(mq, numbers(50));
        queue.send(mq, "good");

        assertThat(inbox.awaitCompleted(1)).hasSize(51);
        assertThat(inbox.statistics()).isEqualTo(new ListenerStatistics(0, 0, 0, 1, 50, 0, 0, 0, null));
    }

    @Test
    void aRetrySurvivesARestartWithItsIdAndAttempts() {
        RedisMq first = bed.instance();
        Inbox<String> before = Inbox.of(first, queue.settings(), message -> {
            first.stopListeners();
            fail(message);
        });
        queue.send(first, "x");
        eventually(() -> assertThat(before.statistics().retried()).isOne());
        first.close();

        Inbox<String> after = Inbox.of(bed.instance(), queue.settings());

        after.awaitCompleted(1);
        assertThat(after.runs())
                .extracting(MqMessage::id, MqMessage::attempt)
                .containsExactly(tuple(before.runs().get(0).id(), 2));
        queue.awaitDrained();
    }

    @Test
    void aRetryGetsTheOriginalBytesThoughTheListenerChangedThem() {
        RedisMq mq = bed.instance();
        var inbox = new Inbox<byte[]>(mq, queue.settings(), byte[].class, message -> {
            message.payload()[0]++;
            failOnce(message);
        });

        queue.sendAll(mq, List.of(new byte[] {7}));

        assertThat(inbox.awaitCompleted(1)).containsExactly(new byte[] {8}, new byte[] {8});
    }
}
