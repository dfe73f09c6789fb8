package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Bed.throughout;
import static io.redismq.support.TestQueue.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.redismq.ListenerStatistics;
import io.redismq.MqConfigurationException;
import io.redismq.MqListenerContainer;
import io.redismq.QueueName.Kind;
import io.redismq.setup.RedisMq;
import io.redismq.support.Inbox;
import io.redismq.support.Logs;
import java.io.IOException;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Kind.class)
class RegistryTest extends QueueContract {

    @Test
    void aListenerConsumesOnlyBetweenItsStartAndStop() {
        RedisMq mq = bed.instance();
        Inbox<String> inbox = Inbox.of(mq, queue.settings().autoStartup(false));
        MqListenerContainer listener = mq.listeners().find(queue.key()).orElseThrow();
        queue.send(mq, "first");
        assertThat(listener.isRunning()).isFalse();

        listener.start();
        listener.start();
        assertThat(listener.isRunning()).isTrue();
        inbox.awaitCompleted(1);

        listener.stop();
        listener.stop();
        queue.send(mq, "second");
        throughout(Duration.ofMillis(200), () -> assertThat(inbox.payloads()).containsExactly("first"));

        listener.start();
        assertThat(inbox.awaitCompleted(2)).containsExactly("first", "second");
    }

    @Test
    void anIdIsTakenUntilItsListenerIsUnregistered() {
        RedisMq mq = bed.instance();
        Inbox<String> first = Inbox.of(mq, queue.settings());
        assertThatExceptionOfType(MqConfigurationException.class)
                .isThrownBy(() -> Inbox.of(mq, queue.settings()))
                .withMessageContaining("Two listeners have the id '" + queue.key() + "'");
        assertThat(mq.listeners().all()).containsExactly(first.container());

        assertThat(mq.listeners().unregister(queue.key())).isTrue();

        assertThat(mq.listeners().unregister(queue.key())).isFalse();
        assertThat(first.container().isRunning()).isFalse();
        Inbox<String> second = Inbox.of(mq, queue.settings());
        queue.send(mq, "x");
        assertThat(second.awaitCompleted(1)).containsExactly("x");
    }

    @Test
    void statisticsAreAnObjectAndAPeriodicLogLine() {
        Logs logs = bed.closing(new Logs());
        RedisMq mq = bed.instance(builder -> builder.statisticsInterval(Duration.ofMillis(200)));
        Inbox<String> inbox = Inbox.of(mq, queue.settings().maxRetries(2), message -> {
            switch (message.payload()) {
                case "failing" -> fail(message);
                case "slow" -> gate.pass();
                default -> {}
            }
        });

        queue.send(mq, "a", "b", "c", "failing", "slow");

        eventually(
                () -> assertThat(inbox.statistics()).isEqualTo(new ListenerStatistics(1, 0, 0, 3, 2, 1, 0, 0, null)));
        eventually(() -> assertThat(
                        logs.containing("'" + queue.key() + "': running=1 buffered=0 completed=3 retried=2 dead=1"))
                .isNotEmpty());
    }

    @Test
    void logsNameFailuresAndNeverQuoteAPayload() {
        record Account(int pin) {}
        String secret = "secret" + UUID.randomUUID().toString().replace("-", "");
        Logs logs = bed.closing(new Logs());
        RedisMq mq = bed.instance(builder -> builder.errorHandler(failure -> {
            throw new IllegalStateException(secret);
        }));
        new Inbox<Account>(mq, queue.settings().maxRetries(1), Account.class, message -> {
            if (message.payload().pin() == 1) {
                message.deadLetter(secret);
            }
            throw new IOException(secret, new IllegalArgumentException(secret));
        });

        queue.send(mq, secret, "{\"pin\":\"" + secret + "\"}", new Account(1), new Account(2));

        eventually(() -> assertThat(bed.deadLetters()).hasSize(4));
        mq.close();
        assertThat(logs.containing(queue.key()))
                .anyMatch(line -> line.contains("retries it") && line.contains("java.io.IOException"))
                .anyMatch(line -> line.contains("dead letter") && line.contains("$.pin"));
        assertThat(logs.containing(secret)).isEmpty();
        assertThat(bed.deadLetters().toString()).doesNotContain(secret);
    }

    @Test
    void aFloodOfFailuresLogsAFewLines() {
        Logs logs = bed.closing(new Logs());
        RedisMq mq = bed.instance();
        Inbox.of(mq, queue.settings().maxRetries(1).concurrency(16), QueueContract::fail);

        queue.sendAll(mq, numbers(200));

        eventually(() -> assertThat(bed.deadLetters()).hasSize(200));
        assertThat(logs.containing(queue.key())).hasSizeBetween(2, 40);
    }
}
