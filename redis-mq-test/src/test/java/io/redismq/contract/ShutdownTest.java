package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Bed.inBackground;
import static io.redismq.support.Bed.throughout;
import static io.redismq.support.TestQueue.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Lists;
import io.redismq.MqMessage;
import io.redismq.QueueName.Kind;
import io.redismq.SendException;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Inbox;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Kind.class)
class ShutdownTest extends QueueContract {

    @Test
    void stoppingAwaitsTheRunningHandlerWhichCanStillSend() {
        RedisMq mq = bed.instance(builder -> builder.shutdownTimeout(Bed.PATIENCE));
        String replies = bed.key("replies");
        Inbox<String> inbox = Inbox.of(mq, queue.settings(), message -> {
            gate.pass();
            mq.template().list(replies).send("done");
        });
        queue.send(mq, "x");
        inbox.awaitRuns(1);

        CompletableFuture<Void> closing = inBackground(mq::close);
        eventually(() -> assertThat(inbox.container().isRunning()).isFalse());
        throughout(Duration.ofMillis(100), () -> assertThat(closing).isNotDone());
        gate.open();

        assertThat(closing).succeedsWithin(Bed.PATIENCE);
        assertThat(inbox.statistics().completed()).isOne();
        assertThat(bed.redis().opsForList().range(replies, 0, -1)).containsExactly("done");
        queue.awaitDrained();
    }

    @Test
    void unstartedMessagesGoBackInOrderWithNoAttemptSpent() {
        RedisMq mq = bed.instance();
        List<String> payloads = numbers(kind == Kind.TASKS ? 300 : 3000);
        queue.sendAll(mq, payloads);
        List<MqMessage<String>> runs = new CopyOnWriteArrayList<>();
        int stint = payloads.size() / 6;

        for (int i = 0; i < 6; i++) {
            RedisMq next = bed.instance();
            Inbox<String> inbox = Inbox.of(next, queue.settings().concurrency(1), message -> {
                if ((Integer.parseInt(message.payload()) + 1) % stint == 0) {
                    next.stopListeners();
                }
            });
            eventually(() -> assertThat(inbox.container().isRunning()).isFalse());
            next.close();
            runs.addAll(inbox.runs());
            assertThat(queue.keys("leases")).isEmpty();
        }

        assertThat(runs).extracting(MqMessage::payload).isEqualTo(payloads);
        assertThat(runs).extracting(MqMessage::attempt).containsOnly(1);
        queue.awaitDrained();
    }

    @Test
    void restartsUnderLoadLoseAndRepeatNothing() {
        RedisMq mq = bed.instance();
        Inbox<String> inbox = Inbox.of(mq, queue.settings().concurrency(8));

        for (List<String> some : Lists.partition(numbers(3000), 200)) {
            queue.sendAll(mq, some);
            inbox.container().stop();
            inbox.container().start();
        }

        inbox.awaitCompleted(3000);
        queue.awaitDrained();
        assertThat(inbox.payloads()).hasSize(3000).doesNotHaveDuplicates();
    }

    @Test
    void aHandlerPastTheShutdownTimeoutIsInterruptedAndSpendsNoAttempt() {
        RedisMq mq = bed.instance(builder -> builder.shutdownTimeout(Duration.ofMillis(100)));
        var settings = queue.settings().maxRetries(0).lease(Duration.ofSeconds(3));
        Inbox<String> cutShort = Inbox.of(mq, settings, message -> gate.pass());
        queue.send(mq, "x");
        String id = cutShort.awaitRuns(1).get(0).id();

        mq.close();
        Inbox<String> heir = Inbox.of(bed.instance(), settings);

        heir.awaitCompleted(1);
        assertThat(heir.runs()).extracting(MqMessage::id, MqMessage::attempt).containsExactly(tuple(id, 1));
    }

    @Test
    void aHandlerThatNeverReturnsDoesNotBlockTheShutdownOrLoseItsMessage() {
        RedisMq mq = bed.instance(builder -> builder.shutdownTimeout(Duration.ZERO));
        var settings = queue.settings().lease(Duration.ofMillis(500)).concurrency(1);
        Inbox<String> stuck = Inbox.of(mq, settings, message -> gate.passIgnoringInterrupts());
        queue.send(mq, "x");
        stuck.awaitRuns(1);

        assertThat(inBackground(mq::close)).succeedsWithin(Bed.PATIENCE);

        assertThat(Inbox.of(bed.instance(), settings).awaitCompleted(1)).containsExactly("x");
    }

    @Test
    void aClosedInstanceRefusesSendsAndCanStartAgain() {
        RedisMq mq = bed.instance();
        Inbox<String> inbox = Inbox.of(mq, queue.settings());
        mq.close();

        assertThatExceptionOfType(SendException.class)
                .isThrownBy(() -> queue.send(mq, "refused"))
                .withMessageContaining("closed")
                .matches(SendException::isRefused);

        mq.start();
        queue.send(mq, "accepted");
        assertThat(inbox.awaitCompleted(1)).containsExactly("accepted");
    }
}
