package io.redismq.transactions;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Finished.awaitFinished;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redismq.DeadLetter;
import io.redismq.ListenerSettings;
import io.redismq.ListenerSettingsBuilder;
import io.redismq.MqConfigurationException;
import io.redismq.MqListener;
import io.redismq.MqListenerContainer;
import io.redismq.MqMessage;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.support.DefaultTransactionStatus;

/** {@code idempotency.store: jdbc}, on any database. */
abstract class JdbcStoreContract {
    @RegisterExtension
    final Bed bed = new Bed();

    private final String key = bed.key("payments");
    private final AtomicInteger runs = new AtomicInteger();
    private TestDatabase database;
    private RedisMq mq;

    abstract TestDatabase.Product product();

    @BeforeEach
    void start() {
        database = bed.closing(new TestDatabase(product()));
        mq = instance();
    }

    private RedisMq instance() {
        return bed.instance(builder -> builder.dataSource(database.dataSource()));
    }

    private ListenerSettingsBuilder settings(String id) {
        return ListenerSettings.builder(id)
                .list(bed.key(id))
                .idempotencyKey("payload")
                .idempotencyStore(ListenerSettings.Store.JDBC)
                .retryDelay(Duration.ofMillis(1));
    }

    private ListenerSettingsBuilder settings() {
        return settings("payments");
    }

    private MqListenerContainer listen(ListenerSettingsBuilder settings, MqListener<String> then) {
        return listen(mq, settings, then);
    }

    /** The listener writes its effect first, and then does what the test wants. */
    private MqListenerContainer listen(RedisMq on, ListenerSettingsBuilder settings, MqListener<String> then) {
        return on.listeners().register(settings.build(), String.class, message -> {
            runs.incrementAndGet();
            database.addEffect(
                    message.payload().substring(Math.max(0, message.payload().length() - 100)));
            then.onMessage(message);
        });
    }

    private MqListenerContainer listenToBatches(RedisMq on, MqListener<String> then) {
        return on.listeners().registerBatch(settings().build(), String.class, batch -> {
            runs.incrementAndGet();
            for (MqMessage<String> message : batch.messages()) {
                database.addEffect(message.payload());
                then.onMessage(message);
            }
        });
    }

    private void send(String... payloads) {
        mq.template().list(key).sendAll(List.of(payloads));
    }

    @Test
    void aRepeatedKeyHasOneEffect() {
        send("a", "b", "a");
        MqListenerContainer listener = listen(settings(), message -> {});
        awaitFinished(3, listener);
        assertThat(database.effects()).containsExactlyInAnyOrder("a", "b");
        assertThat(listener.statistics().duplicates()).isOne();
    }

    @Test
    void keysThatACollationOrAnIndexWouldConfuseStayApart() {
        String longKey = "x".repeat(20_000);
        send("key", "KEY", "key ", "kéy", "🙂", "🙃", longKey + "1", longKey + "2", longKey + "2");
        awaitFinished(9, listen(settings(), message -> {}));
        assertThat(database.effects()).hasSize(8);
    }

    @Test
    void aThrowUndoesTheKeyTheWritesAndAnEarlierAck() {
        send("a");
        awaitFinished(1, listen(settings(), message -> {
            message.ack();
            if (message.attempt() == 1) {
                throw new IOException("after the ack");
            }
        }));
        assertThat(runs).hasValue(2);
        assertThat(database.effects()).containsExactly("a");
    }

    @Test
    void anAckCountsForNothingIfTheCommitFails() {
        var failsOnce = new JdbcTransactionManager(database.dataSource()) {
            @Override
            protected void doCommit(DefaultTransactionStatus status) {
                if (runs.get() == 1) {
                    doRollback(status);
                    throw new TransactionSystemException("The connection broke");
                }
                super.doCommit(status);
            }
        };
        RedisMq other = bed.instance(
                builder -> builder.dataSource(database.dataSource()).transactionManager(failsOnce));
        send("a");
        awaitFinished(1, listen(other, settings(), MqMessage::ack));
        assertThat(runs).hasValue(2);
        assertThat(database.effects()).containsExactly("a");
    }

    @Test
    void aRetryADeferralAndADeadLetterEachRollBack() {
        send("a");
        MqListenerContainer listener = listen(settings(), message -> {
            switch (runs.get()) {
                case 1 -> message.retryAfter(Duration.ZERO);
                case 2 -> message.defer(Duration.ZERO);
                case 3 -> message.deadLetter("not today");
                default -> message.ack();
            }
        });
        awaitFinished(1, listener);
        assertThat(database.effects()).isEmpty();
        send("a");
        awaitFinished(2, listener);
        assertThat(database.effects()).containsExactly("a");
    }

    @Test
    void anSqlErrorThatTheListenerCatchesIsNeverAnAckWithoutAnEffect() {
        send("a");
        MqListenerContainer listener = listen(settings(), message -> {
            if (message.attempt() == 1) {
                assertThatThrownBy(() -> database.sql("INSERT INTO effects VALUES (NULL)")
                                .update())
                        .isInstanceOf(DataAccessException.class);
            }
        });
        awaitFinished(1, listener);
        assertThat(database.effects()).containsExactly("a");
    }

    @Test
    void aListenerThatOutlastsItsTimeoutAndCommitsHasOneEffect() {
        send("a");
        var timedOut = new CompletableFuture<Boolean>();
        MqListenerContainer listener =
                listen(settings().handlerTimeout(Duration.ofMillis(500)).maxRetries(100), message -> timedOut.join());
        eventually(() -> assertThat(listener.statistics().retried()).isPositive());
        timedOut.complete(true);
        awaitFinished(1, listener);
        assertThat(database.effects()).containsExactly("a");
    }

    @Test
    void aDuplicateOfARunningKeySpendsNoAttemptAndRunsIfTheFirstFails() {
        var release = new CompletableFuture<Boolean>();
        MqListenerContainer first =
                listen(settings("first").idempotencyScope(key).maxRetries(0), message -> {
                    release.join();
                    throw new IOException("gives up");
                });
        mq.template().list(bed.key("first")).send("a");
        eventually(() -> assertThat(runs).hasValue(1));
        MqListenerContainer second = listen(settings().idempotencyScope(key).maxRetries(0), message -> {});
        send("a", "b");
        awaitFinished(1, second);
        // Longer than a worker waits for a key.
        DeferredWritesContract.letPass(Duration.ofMillis(2500));
        assertThat(database.effects()).containsExactly("b");
        release.complete(true);
        awaitFinished(3, first, second);
        assertThat(database.effects()).containsExactlyInAnyOrder("a", "b");
        assertThat(second.statistics().completed()).isEqualTo(2);
    }

    @Test
    void concurrentDuplicatesOnTwoInstancesHaveOneEffectEach() {
        MqListenerContainer singles = listen(settings().maxRetries(0), message -> {});
        MqListenerContainer batches = listenToBatches(instance(), message -> {});
        List<String> keys = IntStream.range(0, 200).mapToObj(String::valueOf).toList();
        Concurrently.run(4, thread -> keys.forEach(this::send));
        awaitFinished(800, singles, batches);
        assertThat(database.effects()).containsExactlyInAnyOrderElementsOf(keys);
        assertThat(bed.deadLetters()).isEmpty();
    }

    @Test
    void aBatchIsOneTransactionWithoutItsDuplicates() {
        send("a", "b", "a", "c", "b");
        MqListenerContainer listener = listenToBatches(mq, message -> {});
        awaitFinished(5, listener);
        assertThat(runs).hasValue(1);
        assertThat(database.effects()).containsExactlyInAnyOrder("a", "b", "c");
    }

    @Test
    void theBadMembersOfABatchLeaveNoEffectAndTheOthersOneEach() {
        send("a", "throws", "b", "buried", "c", "later", "d");
        MqListenerContainer listener = listenToBatches(mq, message -> {
            switch (message.payload()) {
                case "throws" -> throw new IOException("bad");
                case "buried" -> message.deadLetter("bad");
                case "later" -> {
                    if (message.attempt() == 1) {
                        message.retryAfter(Duration.ZERO);
                    }
                }
                default -> message.ack();
            }
        });
        awaitFinished(7, listener);
        assertThat(database.effects()).containsExactlyInAnyOrder("a", "b", "c", "d", "later");
        assertThat(database.rows("redis_mq_idempotency")).isEqualTo(5);
    }

    @Test
    void sourcesHaveTheirOwnKeysUnlessTheyShareAScope() {
        MqListenerContainer[] listeners = {
            listen(settings("one"), message -> {}),
            listen(settings("two"), message -> {}),
            listen(settings("three").idempotencyScope("shared"), message -> {}),
            listen(settings("four").idempotencyScope("shared"), message -> {})
        };
        Stream.of("one", "two", "three", "four")
                .forEach(id -> mq.template().list(bed.key(id)).send("a"));
        awaitFinished(4, listeners);
        assertThat(database.effects()).hasSize(3);
    }

    @Test
    void whatTheListenerSendsThroughTheOutboxLeavesOnce() {
        RedisMq relaying = bed.instance(
                builder -> builder.dataSource(database.dataSource()).outbox(true));
        send("a", "a");
        awaitFinished(2, listen(relaying, settings(), message -> {
            relaying.template().list(bed.key("next")).send("paid", DeferredWritesContract.AFTER_COMMIT);
            if (runs.get() == 1) {
                throw new IOException("once");
            }
        }));
        eventually(() -> assertThat(database.rows("redis_mq_outbox")).isZero());
        assertThat(bed.redis().opsForList().size(bed.key("next"))).isOne();
    }

    @Test
    void keysPastTheirRetentionAreSweptWhileAnotherIsInProgress() {
        send("kept");
        var release = new CompletableFuture<Boolean>();
        MqListenerContainer slow = listen(settings(), message -> release.join());
        eventually(() -> assertThat(runs).hasValue(1));
        mq.template()
                .list(bed.key("brief"))
                .sendAll(IntStream.range(0, 1200).boxed().toList());
        awaitFinished(
                1200,
                mq.listeners()
                        .registerBatch(
                                settings("brief")
                                        .idempotencyRetention(Duration.ofMillis(1))
                                        .batchMaxSize(1000)
                                        .build(),
                                String.class,
                                batch -> {}));
        eventually(() -> assertThat(database.rows("redis_mq_idempotency")).isZero());
        release.complete(true);
        awaitFinished(1, slow);
        assertThat(database.rows("redis_mq_idempotency")).isOne();
    }

    @Test
    void aNullKeyIsADeadLetterThatNamesTheExpression() {
        send("a");
        listen(settings().idempotencyKey("headers['missing']"), message -> {});
        eventually(() -> assertThat(bed.deadLetters())
                .singleElement()
                .extracting(DeadLetter::cause)
                .asString()
                .contains("headers['missing']"));
        assertThat(runs).hasValue(0);
    }

    @Test
    void aListenerThatTurnsOutToBeAsynchronousFailsClearly() {
        send("a");
        listen(settings(), message -> message.settleWhen(new CompletableFuture<>()));
        eventually(() -> assertThat(bed.deadLetters())
                .singleElement()
                .extracting(DeadLetter::cause)
                .asString()
                .contains("commits when it returns"));
        assertThat(database.effects()).isEmpty();
    }

    @Test
    void aTransactionManagerOfAnotherDataSourceFailsClearly() {
        RedisMq mismatched = bed.instance(builder -> builder.dataSource(database.dataSource())
                .transactionManager(new JdbcTransactionManager(database.pool(settings -> {}))));
        send("a");
        listen(mismatched, settings(), message -> {});
        eventually(() -> assertThat(bed.deadLetters())
                .singleElement()
                .extracting(DeadLetter::cause)
                .asString()
                .contains("does not manage its DataSource"));
        assertThat(runs).hasValue(0);
    }

    @Test
    void whatCannotWorkFailsTheStart() {
        assertThatThrownBy(() -> listen(bed.instance(), settings(), message -> {}))
                .isInstanceOf(MqConfigurationException.class)
                .hasMessageContaining("no DataSource");
        assertThatThrownBy(() -> listen(settings().ack(ListenerSettings.Ack.MANUAL), message -> {}))
                .isInstanceOf(MqConfigurationException.class)
                .hasMessageContaining("ack: manual");
        database.sql("DROP TABLE redis_mq_idempotency").update();
        assertThatThrownBy(() -> listen(settings(), message -> {}))
                .isInstanceOf(MqConfigurationException.class)
                .hasMessageContaining("redis_mq_idempotency is missing");
    }
}
