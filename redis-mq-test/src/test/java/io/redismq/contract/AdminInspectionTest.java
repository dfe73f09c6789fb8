package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redismq.DestinationSettings;
import io.redismq.ListenerSettings;
import io.redismq.MqMessage;
import io.redismq.PopFrom;
import io.redismq.QueueName;
import io.redismq.QueueName.Kind;
import io.redismq.QueueStatus;
import io.redismq.QueuedMessage;
import io.redismq.QueuedMessage.State;
import io.redismq.RedisMqAdmin;
import io.redismq.RedisMqException;
import io.redismq.SendOptions;
import io.redismq.Task;
import io.redismq.TaskOptions;
import io.redismq.TaskQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.redis.connection.stream.RecordId;
import org.springframework.data.redis.connection.stream.StreamRecords;

class AdminInspectionTest extends AdminBed {

    @ParameterizedTest
    @EnumSource
    void countsAndShowsEachMessageInOneState(Kind kind) {
        QueueName queue = queue(kind);
        var held = new CompletableFuture<MqMessage<String>>();
        listen(listener(queue).ack(ListenerSettings.Ack.MANUAL).retryDelay(HOUR), message -> {
            switch (message.payload()) {
                case "done" -> message.ack();
                case "retry" -> throw new IllegalStateException("not yet");
                case "dead" -> message.deadLetter("never");
                default -> held.complete(message);
            }
        });
        send(queue, List.of("done", "retry", "dead", "held"));
        eventually(() -> assertThat(admin.status(queue))
                .extracting(QueueStatus::handled, QueueStatus::failed, QueueStatus::inFlight)
                .containsExactly(1L, 2L, 1L));
        admin.pause(queue);
        send(queue, numbered(7));
        sendLater(queue, "later", HOUR.multipliedBy(3));

        QueueStatus status = admin.status(queue);
        assertThat(List.of(status.waiting(), status.inFlight(), status.retrying(), status.scheduled(), status.dead()))
                .containsExactly(7L, 1L, 1L, 1L, 1L);
        assertThat(status.paused()).isTrue();
        assertThat(status.exact()).isTrue();
        assertThat(payloads(queue, State.WAITING)).isEqualTo(numbered(7));
        assertThat(payloads(queue, State.IN_FLIGHT)).containsExactly("held");
        assertThat(payloads(queue, State.SCHEDULED)).containsExactly("retry", "later");
        assertThat(payloads(queue, State.DEAD)).containsExactly("dead");
        assertThat(all(queue, State.SCHEDULED, 5))
                .extracting(QueuedMessage::attempts)
                .containsExactly(1, 0);
        held.join().ack();
    }

    @ParameterizedTest
    @EnumSource
    void aQueueThatDoesNotExistIsEmpty(Kind kind) {
        assertThat(admin.status(queue(kind)))
                .isEqualTo(new QueueStatus(queue(kind), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, null, false, true));
        for (State state : State.values()) {
            assertThat(payloads(queue(kind), state)).isEmpty();
        }
    }

    @Test
    void theOldestAgeIsKnownOnlyForAListElementWithAnEnvelope() {
        QueueName bare = QueueName.list(bed.key("bare"));
        QueueName wrapped = QueueName.list(bed.key("wrapped"));
        sender(bare).send("a");
        sender(wrapped).send("a", SendOptions.builder().header("h", "v").build());

        assertThat(admin.status(bare).oldestAge()).isNull();
        assertThat(admin.status(wrapped).oldestAge()).isBetween(Duration.ZERO, Duration.ofMinutes(1));
    }

    @Test
    void aStreamsOldestAgeComesFromItsFirstUnreadId() {
        QueueName stream = QueueName.stream(bed.key("q"));
        long anHourAgo = Instant.now().minus(HOUR).toEpochMilli();
        bed.redis()
                .opsForStream()
                .add(StreamRecords.string(Map.of("a", "b"))
                        .withStreamKey(stream.key())
                        .withId(RecordId.of(anHourAgo, 0)));

        assertThat(admin.status(stream).oldestAge()).isBetween(HOUR, HOUR.plusMinutes(1));
        assertThat(all(stream, State.WAITING, 5).get(0).fields()).containsOnlyKeys("a");
    }

    @Test
    void showsWhatWaitsBehindAnEarlierMessageOfItsKey() {
        QueueName queue = queue(Kind.LIST);
        listen(listener(queue).ordered(true).retryDelay(HOUR), message -> message.retryAfter(HOUR));
        sender(queue)
                .sendAll(
                        numbered(300),
                        payload -> SendOptions.builder().messageKey("k").build());

        eventually(() -> assertThat(admin.status(queue))
                .extracting(QueueStatus::blocked, QueueStatus::retrying, QueueStatus::waiting)
                .containsExactly(299L, 1L, 0L));
        assertThat(all(queue, State.BLOCKED, 70))
                .extracting(AdminBed::text)
                .containsExactlyInAnyOrderElementsOf(numbered(300).subList(1, 300));
    }

    @Test
    void countsWhatAFullQueueDropped() {
        QueueName queue = queue(Kind.LIST);
        use(bed.instance(builder -> builder.destination(DestinationSettings.builder(queue)
                .capacity(4)
                .overflow(DestinationSettings.Overflow.DROP_OLDEST)
                .build())));
        send(queue, numbered(10));

        assertThat(admin.status(queue))
                .extracting(QueueStatus::waiting, QueueStatus::dropped)
                .containsExactly(4L, 6L);
    }

    @Test
    void anInstanceWithoutSettingsSeesTheOthersQueuesGroupsPartitionsAndOrder() {
        QueueName spread = QueueName.stream(bed.key("spread"), "g");
        QueueName reversed = QueueName.list(bed.key("reversed"));
        RedisMqAdmin outsider = admin;
        use(bed.instance(builder -> builder.destination(DestinationSettings.builder(spread)
                        .partitions(3)
                        .groups(List.of("g"))
                        .build())
                .destination(DestinationSettings.builder(reversed)
                        .popFrom(PopFrom.RIGHT)
                        .build())));
        listen(listener(queue(Kind.TASKS)), message -> {});
        sender(spread)
                .sendAll(
                        numbered(20),
                        key -> SendOptions.builder().messageKey(key).build());
        send(reversed, numbered(5));
        assertThat(admin.localQueues()).containsExactly(queue(Kind.TASKS), reversed, spread);

        admin = outsider;
        eventually(() -> {
            assertThat(admin.queues())
                    .contains(spread, reversed, queue(Kind.TASKS))
                    .doesNotContain(spread.destination());
            assertThat(admin.status(spread).lag()).isEqualTo(20);
        });
        assertThat(admin.localQueues()).isEmpty();
        assertThat(payloads(spread, State.WAITING)).containsExactlyInAnyOrderElementsOf(numbered(20));
        assertThat(payloads(reversed, State.WAITING)).isEqualTo(numbered(5));
    }

    @ParameterizedTest
    @EnumSource
    void aLargeMessageIsCutShortButKeepsItsHeaders(Kind kind) {
        QueueName queue = queue(kind);
        String large = "x".repeat(300_000);
        for (int i = 0; i < 20; i++) {
            if (kind == Kind.TASKS) {
                var options = TaskOptions.builder().header("h", "v").build();
                mq.template().tasks(queue.key()).schedule("t" + i, large, HOUR, options);
            } else {
                sender(queue)
                        .send(
                                large,
                                SendOptions.builder()
                                        .header("h", "v")
                                        .delay(HOUR)
                                        .build());
            }
        }

        assertThat(all(queue, State.SCHEDULED, 500)).hasSize(20).allSatisfy(message -> {
            assertThat(message.truncated()).isTrue();
            assertThat(message.size()).isGreaterThanOrEqualTo(300_000);
            assertThat(text(message)).hasSizeBetween(60_000, 65_536).matches("x+");
            assertThat(message.headers()).containsEntry("h", "v");
        });
    }

    @Test
    void largeMessagesEndAPageEarly() {
        QueueName queue = queue(Kind.LIST);
        send(queue, Collections.nCopies(80, "x".repeat(70_000)));

        RedisMqAdmin.Page page = admin.browse(queue, State.WAITING, null, 500);

        assertThat(page.messages()).hasSizeLessThan(50);
        assertThat(all(queue, State.WAITING, 500)).hasSize(80);
    }

    @Test
    void pagingMissesNothingWhenTheLastShownTaskGoes() {
        QueueName queue = queue(Kind.TASKS);
        Instant sameTime = Instant.now().plus(HOUR);
        TaskQueue tasks = mq.template().tasks(queue.key());
        tasks.scheduleAll(
                numbered(30).stream().map(id -> Task.of(id, id, sameTime)).toList());

        RedisMqAdmin.Page first = admin.browse(queue, State.SCHEDULED, null, 10);
        tasks.cancelAll(numbered(10));

        assertThat(admin.browse(queue, State.SCHEDULED, first.next(), 100).messages())
                .extracting(QueuedMessage::id)
                .isEqualTo(numbered(30).subList(10, 30));
    }

    @Test
    void refusesABadCursorOrLimit() {
        QueueName queue = queue(Kind.LIST);
        send(queue, numbered(2));
        String cursor = admin.browse(queue, State.WAITING, null, 1).next();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> admin.browse(queue, State.DEAD, cursor, 1))
                .withMessageContaining("cursor");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> admin.browse(queue, State.DEAD, null, 501))
                .withMessageContaining("between 1 and 500");
    }

    @Test
    void saysWhenTheKeyHoldsSomethingElse() {
        bed.redis().opsForValue().set(bed.key("q"), "text");

        assertThatThrownBy(() -> admin.status(queue(Kind.LIST)))
                .isInstanceOf(RedisMqException.class)
                .hasMessageContaining("holds a string");
    }
}
