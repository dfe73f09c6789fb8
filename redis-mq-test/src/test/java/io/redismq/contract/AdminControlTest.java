package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.redismq.DestinationSettings;
import io.redismq.MqListenerContainer;
import io.redismq.QueueName;
import io.redismq.QueueName.Kind;
import io.redismq.QueueStatus;
import io.redismq.QueuedMessage.State;
import io.redismq.RedisMqAdmin;
import io.redismq.SendResult;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.redis.connection.stream.Consumer;
import org.springframework.data.redis.connection.stream.ReadOffset;
import org.springframework.data.redis.connection.stream.StreamOffset;

class AdminControlTest extends AdminBed {

    private final List<String> seen = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @EnumSource
    void aPauseHoldsEveryInstanceUntilResumed(Kind kind) {
        QueueName queue = queue(kind);
        RedisMqAdmin elsewhere = bed.instance().admin();
        elsewhere.pause(queue);
        send(queue, numbered(5));
        // Stopping waits for the fetch under way, which would have taken the messages.
        MqListenerContainer container = listen(listener(queue), message -> seen.add(message.payload()));
        container.stop();
        container.start();
        assertThat(admin.status(queue))
                .extracting(QueueStatus::waiting, QueueStatus::handled)
                .containsExactly(5L, 0L);

        elsewhere.resume(queue);

        eventually(() -> assertThat(seen).hasSize(5));
        assertThat(admin.status(queue).paused()).isFalse();
    }

    @Test
    void runsOneTaskNow() {
        QueueName queue = queue(Kind.TASKS);
        listen(listener(queue), message -> seen.add(message.payload()));
        sendLater(queue, "a", HOUR);
        sendLater(queue, "b", HOUR);

        assertThat(admin.runNow(queue, "b")).isTrue();
        assertThat(admin.runNow(queue, "unknown")).isFalse();

        eventually(() -> assertThat(seen).containsExactly("b"));
        assertThat(payloads(queue, State.SCHEDULED)).containsExactly("a");
    }

    @ParameterizedTest
    @EnumSource
    void makesEverythingDueInItsOrder(Kind kind) {
        QueueName queue = queue(kind);
        listen(listener(queue).concurrency(1), message -> seen.add(message.payload()));
        sendLater(queue, "third", HOUR.multipliedBy(3));
        sendLater(queue, "first", HOUR);
        sendLater(queue, "second", HOUR.multipliedBy(2));

        assertThat(admin.runAllNow(queue)).isEqualTo(3);

        eventually(() -> assertThat(seen).containsExactly("first", "second", "third"));
    }

    @Test
    void makingEverythingDueEndsThoughItKeepsFailing() {
        QueueName queue = queue(Kind.LIST);
        listen(listener(queue), message -> message.defer(HOUR));
        send(queue, numbered(3000));
        eventually(() -> assertThat(admin.status(queue).retrying()).isEqualTo(3000));

        assertThat(admin.runAllNow(queue)).isEqualTo(3000);
    }

    @Test
    void aMovedGroupReplaysOrSkips() {
        QueueName queue = queue(Kind.STREAM);
        MqListenerContainer container = listen(listener(queue).concurrency(1), message -> seen.add(message.payload()));
        String first = sender(queue).send("a").id();
        send(queue, List.of("b", "c"));
        eventually(() -> assertThat(admin.status(queue).handled()).isEqualTo(3));

        admin.moveGroup(queue, first);
        eventually(() -> assertThat(seen).containsExactly("a", "b", "c", "b", "c"));

        container.stop();
        admin.moveGroup(queue, "earliest");
        assertThat(admin.status(queue).lag()).isEqualTo(3);
        admin.moveGroup(queue, first);
        assertThat(admin.status(queue).lag()).isEqualTo(2);
        admin.moveGroup(queue, " Latest ");
        assertThat(admin.status(queue).lag()).isZero();
        admin.moveGroup(queue, Instant.now().minus(HOUR).toString());
        assertThat(admin.status(queue).lag()).isEqualTo(3);
    }

    @Test
    void aLagThatRedisDoesNotKnowIsCountedUpToALimit() {
        QueueName queue = queue(Kind.STREAM);
        List<SendResult> sent = sender(queue).sendAll(numbered(12_000));
        bed.redis().opsForStream().createGroup(queue.key(), ReadOffset.from("0"), "g");

        admin.moveGroup(queue, sent.get(99).id());
        assertThat(admin.status(queue))
                .extracting(QueueStatus::lag, QueueStatus::exact)
                .containsExactly(11_900L, true);

        admin.moveGroup(queue, sent.get(5999).id());
        QueueStatus halfway = admin.status(queue);
        assertThat(halfway.lag()).isEqualTo(halfway.exact() ? 6000 : 5000);
    }

    @Test
    void refusesAMoveThatCannotBeMeant() {
        QueueName queue = queue(Kind.STREAM);
        assertThatIllegalStateException()
                .isThrownBy(() -> admin.moveGroup(queue, "earliest"))
                .withMessageContaining("has no");
        bed.redis().opsForStream().createGroup(queue.key(), "g");

        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> admin.moveGroup(queue, Instant.now().plus(HOUR).toString()))
                .withMessageContaining("future");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> admin.moveGroup(queue, "yesterday"))
                .withMessageContaining("'yesterday'");
        assertThatIllegalArgumentException().isThrownBy(() -> admin.moveGroup(queue(Kind.LIST), "latest"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> admin.pause(queue.destination()))
                .withMessageContaining("groups");
    }

    @Test
    void deletesAGroupOnlyOnceItsConsumersAreGone() {
        QueueName queue = queue(Kind.STREAM);
        MqListenerContainer container = listen(listener(queue).consumerName("me"), message -> message.retryAfter(HOUR));
        send(queue, List.of("a"));
        eventually(() -> {
            assertThat(admin.status(queue).retrying()).isEqualTo(1);
            assertThat(admin.queues()).contains(queue);
        });

        assertThatIllegalStateException()
                .isThrownBy(() -> admin.deleteGroup(queue))
                .withMessageContaining("consumer me");
        mq.listeners().unregister(container.id());

        assertThat(admin.deleteGroup(queue)).isTrue();
        assertThat(admin.deleteGroup(queue)).isFalse();
        assertThat(admin.status(queue).retrying()).isZero();
        assertThat(admin.queues()).contains(queue.destination()).doesNotContain(queue);
    }

    @Test
    void aDeclaredGroupCannotBeDeleted() {
        QueueName queue = queue(Kind.STREAM);
        use(bed.instance(builder -> builder.destination(
                DestinationSettings.builder(queue).groups(List.of("g")).build())));

        assertThatIllegalStateException()
                .isThrownBy(() -> admin.deleteGroup(queue))
                .withMessageContaining("declares");
    }

    @Test
    @SuppressWarnings("unchecked")
    void anotherProgramsGroupIsListedWithItsConsumersAndPendingEntries() {
        QueueName queue = queue(Kind.STREAM);
        send(queue, numbered(5));
        var streams = bed.redis().opsForStream();
        streams.createGroup(queue.key(), ReadOffset.from("0"), "g");
        streams.read(Consumer.from("g", "python"), StreamOffset.create(queue.key(), ReadOffset.lastConsumed()));

        assertThat(admin.queues()).contains(queue);
        assertThat(admin.consumers(queue))
                .singleElement()
                .extracting(RedisMqAdmin.Consumer::name, RedisMqAdmin.Consumer::pending, RedisMqAdmin.Consumer::alive)
                .containsExactly("python", 5L, true);
        assertThat(payloads(queue, State.IN_FLIGHT)).isEqualTo(numbered(5));
        assertThatIllegalStateException()
                .isThrownBy(() -> admin.deleteGroup(queue))
                .withMessageContaining("python");
    }
}
