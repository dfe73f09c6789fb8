package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.ListenerSettings.Ack;
import io.redismq.QueueName.Kind;
import io.redismq.setup.RedisMq;
import io.redismq.support.Inbox;
import io.redismq.support.Logs;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Kind.class)
class TimeoutTest extends QueueContract {

    private static final Duration TIMEOUT = Duration.ofMillis(400);

    @Test
    void aHandlerOverItsTimeIsInterruptedAndCountsAsFailed() {
        RedisMq mq = bed.instance();
        var interrupted = new AtomicBoolean();
        Inbox.of(mq, queue.settings().handlerTimeout(TIMEOUT).maxRetries(0), message -> {
            try {
                gate.pass();
            } catch (InterruptedException expected) {
                interrupted.set(true);
            }
        });

        queue.send(mq, "x");

        assertThat(onlyDeadLetter().cause()).contains("TimeoutException", "handler-timeout");
        eventually(() -> assertThat(interrupted).isTrue());
        queue.awaitDrained();
    }

    @Test
    void aMessageThatIsNeverAcknowledgedFailsAndItsLateAckIsIgnored() {
        RedisMq mq = bed.instance();
        var settings = queue.settings()
                .ack(Ack.MANUAL)
                .handlerTimeout(TIMEOUT)
                .maxRetries(1)
                .concurrency(1);
        Inbox<String> inbox = Inbox.of(mq, settings);
        queue.send(mq, "x");

        inbox.awaitRuns(2).get(0).ack();

        assertThat(onlyDeadLetter().attempts()).isEqualTo(2);
        assertThat(inbox.statistics().completed()).isZero();
    }

    @Test
    void aHandlerThatIgnoresItsTimeoutKeepsItsSlotAndIsReportedAsStuck() {
        Logs logs = bed.closing(new Logs());
        RedisMq mq = bed.instance();
        var settings = queue.settings().handlerTimeout(TIMEOUT).concurrency(1).maxRetries(0);
        Inbox<String> inbox = Inbox.of(mq, settings, message -> gate.passIgnoringInterrupts());
        queue.send(mq, "stuck", "next");

        eventually(() -> assertThat(inbox.statistics().stuck()).isOne());
        eventually(
                () -> assertThat(logs.containing(queue.key())).anyMatch(line -> line.contains("ignore their timeout")));
        assertThat(onlyDeadLetter().payload()).asString(UTF_8).isEqualTo("stuck");
        assertThat(inbox.payloads()).containsExactly("stuck");

        gate.open();
        assertThat(inbox.awaitCompleted(1)).containsExactly("stuck", "next");
        assertThat(inbox.statistics().stuck()).isZero();
    }
}
