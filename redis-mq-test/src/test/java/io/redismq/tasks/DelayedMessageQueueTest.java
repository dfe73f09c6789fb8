package io.redismq.tasks;

import static io.redismq.support.Bed.eventually;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redismq.DelayedMessageQueue;
import io.redismq.ListenerSettings;
import io.redismq.MqConfigurationException;
import io.redismq.SendException;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.test.RedisServer;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The queue by code and value behaves the same with and without task keys. */
@ParameterizedClass(name = "keyspace {0}")
@ValueSource(booleans = {false, true})
@Execution(ExecutionMode.CONCURRENT)
class DelayedMessageQueueTest {

    @RegisterExtension
    final Bed bed = new Bed();

    private final boolean keyspace;
    private final Firings fired = new Firings(7);

    DelayedMessageQueueTest(boolean keyspace) {
        this.keyspace = keyspace;
        bed.use(RedisServer.start());
    }

    @Test
    void eachTaskGoesToTheHandlerOfItsCodeWithItsValueIntact() {
        var negative = new Firings(-1);
        DelayedMessageQueue queue = negative.on(fired.on(instance())).delayedMessages();
        String[] values = {"", ":", "a:b", "订单 🎉", "\uFEFFmarked", "\"quoted\"", " "};

        Stream.of(values)
                .forEach(value -> assertThat(queue.publishTask(7, value, 1)).isTrue());
        queue.publishTask(-1, "overdue", -5);

        fired.awaitOnly(values);
        negative.awaitOnly("overdue");
    }

    @Test
    void aTaskCanBeAskedAboutReplacedAndDeleted() {
        DelayedMessageQueue queue = fired.on(instance()).delayedMessages();
        assertThat(queue.getTaskTime(7, "order")).isEqualTo(DelayedMessageQueue.NO_TASK);
        assertThat(queue.deleteTask(7, "order")).isFalse();

        queue.publishTask(7, "order", 3);
        queue.publishTask(7, "order", Integer.MAX_VALUE);
        queue.publishTask(7, "deleted", 3);
        assertThat(queue.deleteTask(7, "deleted")).isTrue();
        queue.publishTask(7, "last", 3);

        assertThat(queue.getTaskTime(7, "order")).isBetween(Integer.MAX_VALUE - 30L, (long) Integer.MAX_VALUE);
        assertThat(queue.getTaskTime(7, "deleted")).isEqualTo(-2);
        fired.awaitOnly("last");
        assertThat(queue.getTaskTime(7, "last")).isEqualTo(-2);
    }

    @Test
    void anOverdueTaskWaitsForAHandlerAndCanStillBeDeleted() {
        DelayedMessageQueue queue = new Firings(8).on(instance()).delayedMessages();
        queue.publishTask(7, "kept", 0);
        queue.publishTask(7, "deleted", 0);
        eventually(() -> assertThat(queue.getTaskTime(7, "deleted")).isZero());

        assertThat(queue.deleteTask(7, "deleted")).isTrue();
        fired.on(instance());

        fired.awaitOnly("kept");
    }

    @Test
    void aResultOfZeroOrLessIsRetriedAndThenADeadLetter() {
        var results = new AtomicInteger();
        var failing = new Firings(7, value -> results.getAndDecrement());
        DelayedMessageQueue queue = instance().delayedMessages();
        queue.register(
                ListenerSettings.builder("failing")
                        .tasks("7")
                        .maxRetries(1)
                        .retryDelay(ofMillis(10))
                        .build(),
                failing);

        queue.publishTask(7, "order", 0);

        failing.awaitOnly("order", "order");
        eventually(() -> assertThat(bed.deadLetters())
                .singleElement()
                .satisfies(letter -> assertThat(letter.cause()).contains("returned -1")));
    }

    @Test
    void aSecondHandlerOfOneCodeOrOneWithAnotherSourceIsRefused() {
        DelayedMessageQueue queue = instance().delayedMessages();
        queue.register("first", fired);

        assertThatThrownBy(() -> queue.register("second", new Firings(7)))
                .isInstanceOf(MqConfigurationException.class)
                .hasMessageContainingAll("code 7", "'first'", "'second'");
        assertThatThrownBy(() -> queue.register(
                        ListenerSettings.builder("astray").tasks("9").build(), new Firings(8)))
                .isInstanceOf(MqConfigurationException.class)
                .hasMessageContainingAll("'astray'", "tasks '8'");
    }

    @Test
    void aValueThatIsTooLongIsRefused() {
        DelayedMessageQueue queue = instance().delayedMessages();

        assertThatThrownBy(() -> queue.publishTask(7, "x".repeat(9 << 20), 1))
                .isInstanceOfSatisfying(
                        SendException.class,
                        failure -> assertThat(failure.reason()).isEqualTo(SendException.Reason.BAD_MESSAGE));
    }

    private RedisMq instance() {
        return bed.instance(builder -> keyspace ? builder.delayKeyspace("TASK:") : builder);
    }
}
