package io.redismq.transactions;

import static io.redismq.support.Bed.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NOT_SUPPORTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

import com.google.common.util.concurrent.Uninterruptibles;
import io.redismq.ListenerSettings;
import io.redismq.MqSender;
import io.redismq.SendException;
import io.redismq.SendOptions;
import io.redismq.SendResult;
import io.redismq.TaskOptions;
import io.redismq.TaskQueue;
import io.redismq.setup.RedisMq;
import io.redismq.setup.RedisMqBuilder;
import io.redismq.support.Bed;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** What afterCommit means, with and without the outbox. */
abstract class DeferredWritesContract {
    static final SendOptions AFTER_COMMIT = SendOptions.builder().afterCommit().build();
    static final TaskOptions TASK_AFTER_COMMIT =
            TaskOptions.builder().afterCommit().build();
    static final Duration HOUR = Duration.ofHours(1);

    @RegisterExtension
    final Bed bed = new Bed();

    final String key = bed.key("orders");
    final List<String> received = new CopyOnWriteArrayList<>();
    TestDatabase database;

    abstract TestDatabase.Product product();

    abstract RedisMqBuilder configure(RedisMqBuilder builder);

    /** Returns once Redis has everything that has committed. */
    abstract void awaitSent();

    @BeforeEach
    void createDatabase() {
        database = bed.closing(new TestDatabase(product()));
    }

    RedisMq instance() {
        return bed.instance(this::configure);
    }

    /** Sends with one message key, so that the order is promised. */
    SendResult send(RedisMq mq, String text) {
        return mq.template()
                .list(key)
                .send(text, SendOptions.builder().messageKey("k").afterCommit().build());
    }

    long stored() {
        return bed.redis().opsForList().size(key);
    }

    void assertDelivered(RedisMq mq, String... expected) {
        awaitSent();
        assertThat(stored()).isEqualTo(expected.length);
        mq.listeners()
                .register(
                        ListenerSettings.builder("all").list(key).concurrency(1).build(),
                        String.class,
                        message -> received.add(message.payload()));
        eventually(() -> assertThat(received).containsExactly(expected));
    }

    static void onAfterCommit(Runnable action) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                action.run();
            }
        });
    }

    @Test
    void aSendWaitsForTheCommit() {
        RedisMq mq = instance();
        database.commit(() -> {
            assertThat(send(mq, "first").status()).isEqualTo(SendResult.Status.DEFERRED);
            send(mq, "second");
            assertThat(stored()).isZero();
        });
        assertDelivered(mq, "first", "second");
    }

    @Test
    void asyncAndBulkSendsWaitToo() {
        RedisMq mq = instance();
        MqSender sender = mq.template().list(key);
        database.commit(() -> {
            assertThat(sender.sendAsync("a", AFTER_COMMIT).join().status()).isEqualTo(SendResult.Status.DEFERRED);
            assertThat(sender.sendAll(List.of("b", "c"), text -> AFTER_COMMIT))
                    .extracting(SendResult::status)
                    .containsOnly(SendResult.Status.DEFERRED);
            assertThat(stored()).isZero();
        });
        awaitSent();
        assertThat(stored()).isEqualTo(3);
    }

    @Test
    void aRollbackSendsSchedulesAndCancelsNothing() {
        RedisMq mq = instance();
        TaskQueue tasks = mq.template().tasks(bed.key("timeouts"));
        tasks.schedule("old", "x", HOUR);
        database.transaction().executeWithoutResult(status -> {
            send(mq, "rolled back");
            tasks.schedule("new", "x", HOUR, TASK_AFTER_COMMIT);
            tasks.cancel("old", TASK_AFTER_COMMIT);
            status.setRollbackOnly();
        });
        database.commit(() -> send(mq, "committed"));
        assertDelivered(mq, "committed");
        assertThat(tasks.remaining("new")).isEmpty();
        assertThat(tasks.remaining("old")).isPresent();
    }

    @Test
    void schedulesAndCancelsWaitForTheCommitAndKeepTheirOrder() {
        TaskQueue tasks = instance().template().tasks(bed.key("timeouts"));
        tasks.schedule("old", "x", HOUR);
        tasks.schedule("kept", "x", HOUR);
        database.commit(() -> {
            assertThat(tasks.cancel("old", TASK_AFTER_COMMIT)).isFalse();
            assertThat(tasks.schedule("new", "x", HOUR, TASK_AFTER_COMMIT).status())
                    .isEqualTo(SendResult.Status.DEFERRED);
            tasks.schedule("brief", "x", HOUR, TASK_AFTER_COMMIT);
            tasks.cancel("brief", TASK_AFTER_COMMIT);
            tasks.cancel("again", TASK_AFTER_COMMIT);
            tasks.schedule("again", "x", Instant.now().plus(HOUR), TASK_AFTER_COMMIT);
            tasks.schedule(
                    "kept",
                    "x",
                    Duration.ofMinutes(1),
                    TaskOptions.builder().ifAbsent().afterCommit().build());
            assertThat(tasks.remaining("old")).isPresent();
            assertThat(tasks.remaining("new")).isEmpty();
        });
        awaitSent();
        assertThat(List.of("old", "brief"))
                .allSatisfy(id -> assertThat(tasks.remaining(id)).isEmpty());
        assertThat(List.of("new", "again", "kept"))
                .allSatisfy(
                        id -> assertThat(tasks.remaining(id).orElseThrow()).isBetween(Duration.ofMinutes(55), HOUR));
    }

    @Test
    void outsideATransactionItIsSentAtOnce() {
        RedisMq mq = instance();
        assertThat(send(mq, "none").status()).isEqualTo(SendResult.Status.STORED);
        database.commit(() -> database.transaction(PROPAGATION_NOT_SUPPORTED)
                .executeWithoutResult(
                        status -> assertThat(send(mq, "suspended").status()).isEqualTo(SendResult.Status.STORED)));
        assertThat(stored()).isEqualTo(2);
    }

    @Test
    void withoutTheOptionATransactionHoldsNothingBack() {
        RedisMq mq = instance();
        database.commit(
                () -> assertThat(mq.template().list(key).send("now").status()).isEqualTo(SendResult.Status.STORED));
    }

    @Test
    void aRollbackToASavepointDropsOnlyWhatCameAfterIt() {
        RedisMq mq = instance();
        Runnable undone = () -> database.transaction(PROPAGATION_NESTED).executeWithoutResult(outer -> {
            send(mq, "undone");
            database.transaction(PROPAGATION_NESTED).executeWithoutResult(inner -> send(mq, "undone with its parent"));
            outer.setRollbackOnly();
        });
        database.commit(() -> {
            undone.run();
            send(mq, "before");
            undone.run();
            database.transaction(PROPAGATION_NESTED).executeWithoutResult(status -> send(mq, "nested"));
            send(mq, "after");
        });
        assertDelivered(mq, "before", "nested", "after");
    }

    @Test
    void aNewTransactionHasItsOwnFate() {
        RedisMq mq = instance();
        database.transaction().executeWithoutResult(outer -> {
            send(mq, "outer, rolled back");
            database.transaction(PROPAGATION_REQUIRES_NEW).executeWithoutResult(inner -> send(mq, "inner"));
            eventually(() -> assertThat(stored()).isOne());
            outer.setRollbackOnly();
        });
        database.commit(() -> {
            send(mq, "outer");
            database.transaction(PROPAGATION_REQUIRES_NEW).executeWithoutResult(inner -> {
                send(mq, "inner, rolled back");
                inner.setRollbackOnly();
            });
        });
        assertDelivered(mq, "inner", "outer");
    }

    @Test
    void aSendFromAnyCallbackOfTheTransactionIsNotLost() {
        RedisMq mq = instance();
        database.commit(() -> onAfterCommit(() -> send(mq, "alone in afterCommit")));
        database.commit(() -> {
            send(mq, "body");
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void beforeCommit(boolean readOnly) {
                    send(mq, "beforeCommit");
                }

                @Override
                public void afterCommit() {
                    send(mq, "afterCommit");
                }
            });
        });
        awaitSent();
        database.commit(
                () -> TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void afterCompletion(int status) {
                        send(mq, "afterCompletion");
                    }
                }));
        assertDelivered(mq, "alone in afterCommit", "body", "beforeCommit", "afterCommit", "afterCompletion");
    }

    @Test
    void anotherCallbackThatThrowsStopsNothing() {
        RedisMq mq = instance();
        assertThatThrownBy(() -> database.commit(() -> {
                    onAfterCommit(() -> {
                        throw new IllegalStateException("someone else's");
                    });
                    send(mq, "sent");
                }))
                .hasMessage("someone else's");
        assertDelivered(mq, "sent");
    }

    @Test
    void whatCanNeverBeSentIsRefusedBeforeTheCommit() {
        RedisMq mq = bed.instance(builder -> configure(builder).maxMessageSize(1000));
        assertThatThrownBy(() -> database.commit(() -> {
                    database.addEffect("order");
                    send(mq, "x".repeat(1001));
                }))
                .isInstanceOfSatisfying(
                        SendException.class,
                        failure -> assertThat(failure.reason()).isEqualTo(SendException.Reason.BAD_MESSAGE))
                .hasMessageContaining("max-message-size");
        assertThat(database.effects()).isEmpty();
    }

    @Test
    void theCallerMayReuseItsArrayBeforeTheCommit() {
        RedisMq mq = instance();
        byte[] buffer = "old".getBytes(UTF_8);
        database.commit(() -> {
            mq.template().list(key).send(buffer, AFTER_COMMIT);
            Arrays.fill(buffer, (byte) '!');
        });
        assertDelivered(mq, "old");
    }

    @Test
    void aDelayCountsFromTheCall() {
        TaskQueue tasks = instance().template().tasks(bed.key("timeouts"));
        long[] calledAt = new long[1];
        database.commit(() -> {
            database.addEffect("the transaction is older than the call");
            letPass(Duration.ofMillis(300));
            calledAt[0] = System.nanoTime();
            tasks.schedule("a", "x", HOUR, TASK_AFTER_COMMIT);
            letPass(Duration.ofMillis(300));
        });
        awaitSent();
        Duration remaining = tasks.remaining("a").orElseThrow();
        assertThat(remaining)
                .isBetween(HOUR.minusNanos(System.nanoTime() - calledAt[0]).minusMillis(5), HOUR.minusMillis(295));
    }

    /** For tests about the passing of time itself. */
    static void letPass(Duration time) {
        Uninterruptibles.sleepUninterruptibly(time);
    }
}
