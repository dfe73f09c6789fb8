package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.redismq.DestinationSettings;
import io.redismq.ListenerSettings;
import io.redismq.QueueName;
import io.redismq.QueueName.Kind;
import io.redismq.QueueStatus;
import io.redismq.QueuedMessage;
import io.redismq.QueuedMessage.State;
import io.redismq.SendOptions;
import io.redismq.TaskQueue;
import io.redismq.setup.RedisMq;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.redis.connection.stream.RecordId;
import org.springframework.data.redis.connection.stream.StreamRecords;

class AdminDeadLettersTest extends AdminBed {

    private final List<String> seen = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @EnumSource
    void aRedrivenMessageKeepsItsIdAndGetsFreshAttempts(Kind kind) {
        QueueName queue = queue(kind);
        listen(listener(queue).maxRetries(1).retryDelay(Duration.ofMillis(1)), message -> {
            seen.add(message.id() + " #" + message.attempt());
            if (seen.size() < 4) {
                throw new IllegalStateException("broken");
            }
        });
        send(queue, List.of("a"));
        awaitDead(queue, 1);

        QueuedMessage letter =
                admin.browse(queue, State.DEAD, null, 50).messages().get(0);
        assertThat(letter.cause()).contains("broken");
        assertThat(letter.stackTrace()).contains("AdminDeadLettersTest");
        assertThat(letter.attempts()).isEqualTo(2);
        assertThat(admin.deadLetter(queue, letter.id()).orElseThrow().payload())
                .asString()
                .isEqualTo("a");
        assertThat(admin.redrive(queue, letter.id())).isTrue();

        String id = letter.messageId();
        eventually(() -> assertThat(seen).containsExactly(id + " #1", id + " #2", id + " #1", id + " #2"));
        assertThat(admin.redrive(queue, letter.id())).isFalse();
        assertThat(admin.deadLetter(queue, letter.id())).isEmpty();
    }

    @Test
    void aRedriveReachesOnlyTheGroupThatFailed() {
        QueueName failing = queue(Kind.STREAM);
        QueueName other = QueueName.stream(failing.key(), "other");
        listen(listener(other), message -> seen.add("other"));
        kill(failing, List.of("a"));

        assertThat(admin.redriveAll(failing)).isEqualTo(1);
        listen(listener(failing), message -> seen.add("failing"));

        eventually(() -> assertThat(seen).containsExactlyInAnyOrder("other", "failing"));
        assertThat(bed.redis().opsForStream().size(failing.key())).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource
    void redrivingAllEndsThoughTheyDieAgainAtOnce(Kind kind) {
        QueueName queue = queue(kind);
        var runs = new AtomicInteger();
        listen(listener(queue), message -> {
            runs.incrementAndGet();
            message.deadLetter("again");
        });
        send(queue, numbered(1200));
        awaitDead(queue, 1200);

        assertThat(admin.redriveAll(queue)).isEqualTo(1200);

        awaitDead(queue, 1200);
        assertThat(runs).hasValue(2400);
    }

    @Test
    void aRedrivenMessageJoinsTheTailOfItsKey() {
        QueueName queue = queue(Kind.LIST);
        listen(listener(queue).ordered(true), message -> {
            seen.add(message.payload());
            switch (seen.size()) {
                case 1 -> message.deadLetter("first time");
                case 2 -> message.retryAfter(HOUR);
                default -> {}
            }
        });
        sender(queue)
                .sendAll(
                        List.of("a", "b", "c"),
                        payload -> SendOptions.builder().messageKey("k").build());
        eventually(() -> assertThat(admin.status(queue).retrying()).isEqualTo(1));

        admin.redriveAll(queue);
        assertThat(admin.status(queue).blocked()).isEqualTo(2);
        admin.runAllNow(queue);

        eventually(() -> assertThat(seen).containsExactly("a", "b", "b", "c", "a"));
    }

    @Test
    void aRedriveRestartsTheAgeThatRetriesAreLimitedBy() {
        QueueName queue = queue(Kind.STREAM);
        bed.redis()
                .opsForStream()
                .add(StreamRecords.string(Map.of("mq:payload", "old"))
                        .withStreamKey(queue.key())
                        .withId(RecordId.of(
                                Instant.now().minus(HOUR.multipliedBy(5)).toEpochMilli(), 0)));
        listen(listener(queue).retryMaxAge(HOUR).retryDelay(Duration.ofMinutes(5)), message -> {
            throw new IllegalStateException();
        });
        awaitDead(queue, 1);

        admin.redriveAll(queue);

        eventually(() -> assertThat(admin.status(queue).retrying()).isEqualTo(1));
    }

    @Test
    void aRedriveNeverOverwritesANewerTask() {
        QueueName queue = queue(Kind.TASKS);
        TaskQueue tasks = mq.template().tasks(queue.key());
        kill(queue, List.of("taken"));
        String letter = all(queue, State.DEAD, 5).get(0).id();
        kill(queue, List.of("free"));
        tasks.schedule("taken", "newer", HOUR);

        assertThatIllegalStateException()
                .isThrownBy(() -> admin.redrive(queue, letter))
                .withMessageContaining("newer task");
        assertThat(admin.redriveAll(queue)).isEqualTo(1);

        assertThat(payloads(queue, State.SCHEDULED)).containsExactly("newer");
        assertThat(payloads(queue, State.DEAD)).containsExactly("taken");
        assertThat(tasks.cancel("free")).isTrue();
    }

    @Test
    void anOversizeLetterStaysInRedisUntilTheLimitIsRaised() {
        QueueName queue = queue(Kind.LIST);
        RedisMq roomy = mq;
        use(bed.instance(builder -> builder.maxMessageSize(1000)));
        listen(listener(queue), message -> {});
        bed.redis().opsForList().rightPush(queue.key(), "x".repeat(100_000));
        awaitDead(queue, 1);

        QueuedMessage letter = all(queue, State.DEAD, 5).get(0);
        assertThat(letter.payload()).isEmpty();
        assertThat(letter.truncated()).isTrue();
        assertThat(admin.deadLetter(queue, letter.id()).orElseThrow().cause()).contains("max-message-size");
        assertThatIllegalStateException()
                .isThrownBy(() -> admin.redrive(queue, letter.id()))
                .withMessageContaining("max-message-size");
        assertThat(admin.redriveAll(queue)).isZero();

        mq.close();
        use(roomy);
        listen(listener(queue), message -> seen.add(message.payload()));
        assertThat(admin.redrive(queue, letter.id())).isTrue();
        eventually(() -> assertThat(seen).containsExactly("x".repeat(100_000)));
    }

    @ParameterizedTest
    @EnumSource(names = {"LIST", "STREAM"})
    void deletesOneOrAllOverPartitions(Kind kind) {
        QueueName queue = queue(kind);
        use(bed.instance(builder -> builder.destination(
                DestinationSettings.builder(queue).partitions(3).build())));
        kill(queue, numbered(900));
        List<QueuedMessage> letters = all(queue, State.DEAD, 200);
        assertThat(letters).extracting(AdminBed::text).containsExactlyInAnyOrderElementsOf(numbered(900));

        String last = letters.get(899).id();
        assertThat(admin.deleteDeadLetter(queue, last)).isTrue();
        assertThat(admin.deleteDeadLetter(queue, last)).isFalse();
        assertThat(admin.deleteDeadLetters(queue)).isEqualTo(899);

        assertThat(admin.status(queue))
                .extracting(QueueStatus::dead, QueueStatus::waiting)
                .containsExactly(0L, 0L);
    }

    @Test
    void broadcastLettersAreShownOnceAndCannotBeRedriven() {
        String key = bed.key("news");
        ListenerSettings settings =
                ListenerSettings.builder("all").stream(key).broadcast(true).build();
        for (RedisMq instance : List.of(mq, bed.instance())) {
            instance.listeners().register(settings, String.class, message -> message.deadLetter("no"));
        }
        QueueName queue = admin.localQueues().get(0);
        eventually(() -> assertThat(admin.consumers(queue)).hasSize(2));
        sender(queue).send("a");

        awaitDead(queue, 2);
        assertThat(admin.queues()).filteredOn(name -> name.key().equals(key)).containsExactly(queue);
        assertThat(payloads(queue, State.DEAD)).containsExactly("a", "a");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> admin.redriveAll(queue))
                .withMessageContaining("broadcast");

        admin.pause(queue);
        sender(queue).send("b");
        assertThat(admin.status(queue))
                .extracting(QueueStatus::waiting, QueueStatus::paused)
                .containsExactly(2L, true);
        assertThat(admin.deleteDeadLetters(queue)).isEqualTo(2);
    }
}
