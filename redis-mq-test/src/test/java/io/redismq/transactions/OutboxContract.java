package io.redismq.transactions;

import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import com.zaxxer.hikari.HikariDataSource;
import io.redismq.DestinationSettings;
import io.redismq.ListenerSettings;
import io.redismq.MqConfigurationException;
import io.redismq.MqMessage;
import io.redismq.MqSender;
import io.redismq.SendException;
import io.redismq.SendOptions;
import io.redismq.TaskQueue;
import io.redismq.setup.RedisMq;
import io.redismq.setup.RedisMqBuilder;
import io.redismq.support.Bed;
import io.redismq.support.Gate;
import io.redismq.support.Logs;
import io.redismq.test.FaultProxy;
import io.redismq.test.RedisServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.data.domain.Range;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What the outbox adds to afterCommit, on any database. */
abstract class OutboxContract extends DeferredWritesContract {
    /** Polling is out of the picture, so that only the wake-up after a commit can make a test pass. */
    @Override
    RedisMqBuilder configure(RedisMqBuilder builder) {
        return builder.dataSource(database.dataSource()).outbox(true).outboxPollInterval(HOUR);
    }

    @Override
    void awaitSent() {
        awaitRows(0);
    }

    private void awaitRows(int count) {
        eventually(() -> assertThat(database.rows("redis_mq_outbox")).isEqualTo(count));
    }

    private RedisMq polling() {
        return bed.instance(builder -> configure(builder).outboxPollInterval(Duration.ofMillis(20)));
    }

    /** An instance that writes rows and never relays them, like one that dies right after each commit. */
    private RedisMq writerOnly() {
        return bed.closing(
                configure(RedisMq.builder(bed.deployment().connectionFactory())).build());
    }

    @Test
    void rowsThatAnInstanceLeftBehindAreRelayedByAnother() {
        RedisMq other = polling();
        RedisMq dead = writerOnly();
        database.commit(() -> send(dead, "left behind"));
        assertDelivered(other, "left behind");
    }

    @Test
    void aMessageArrivesAsItWasSent() {
        RedisMq mq = instance();
        byte[] large = new byte[300_000];
        new Random(1).nextBytes(large);
        String odd = bed.key("Ünï'?:x 🙂 NOW_MICROS " + "k".repeat(1000));
        SendOptions options = SendOptions.builder()
                .id("é:1")
                .messageKey("Key")
                .header("h", "🙂")
                .afterCommit()
                .build();
        database.commit(() -> {
            mq.template().list(odd).send(large, options);
            mq.template().stream(key).send(Map.of("plain", "field"), AFTER_COMMIT);
        });
        var arrived = new CompletableFuture<MqMessage<byte[]>>();
        mq.listeners().register(ListenerSettings.builder("odd").list(odd).build(), byte[].class, arrived::complete);
        assertThat(arrived).succeedsWithin(Bed.PATIENCE).satisfies(message -> {
            assertThat(message.payload()).isEqualTo(large);
            assertThat(message.id()).isEqualTo("é:1");
            assertThat(message.messageKey()).isEqualTo("Key");
            assertThat(message.headers()).isEqualTo(Map.of("h", "🙂"));
        });
        awaitSent();
        assertThat(bed.redis()
                        .opsForStream()
                        .range(key, Range.unbounded())
                        .get(0)
                        .getValue())
                .containsEntry("plain", "field");
    }

    @Test
    void aCommitDuringAnOutageIsRelayedWhenRedisReturns() {
        FaultProxy proxy = bed.use(FaultProxy.to(bed.closing(RedisServer.start())));
        Logs log = bed.closing(new Logs());
        RedisMq mq = bed.instance(builder -> configure(builder).sendTimeout(Duration.ofMillis(400)));
        proxy.refuse();
        proxy.cut();
        database.commit(() -> List.of("a", "b", "c").forEach(text -> send(mq, text)));
        eventually(() -> assertThat(log.containing(key).toString()).contains("stays in the table"));
        proxy.heal();
        assertDelivered(mq, "a", "b", "c");
    }

    @Test
    void aRowWhoseConfirmationWasLostIsStoredOnce() {
        RedisServer server = bed.closing(RedisServer.start());
        FaultProxy proxy = bed.use(FaultProxy.to(server));
        RedisMq mq = bed.instance(builder -> configure(builder).sendTimeout(Duration.ofMillis(400)));
        database.commit(() -> send(mq, "warm"));
        awaitSent();
        proxy.swallowReplies();
        database.commit(() -> send(mq, "unconfirmed"));
        eventually(() -> assertThat(server.commands().llen(key)).isEqualTo(2));
        assertThat(database.rows("redis_mq_outbox")).isOne();
        proxy.cut();
        proxy.heal();
        assertDelivered(mq, "warm", "unconfirmed");
    }

    @Test
    void rowsThatADeadRelayHadSentAreStoredOnceAndItsTurnExpires() {
        RedisMq writer = writerOnly();
        database.commit(() -> List.of("a", "b").forEach(text -> send(writer, text)));
        database.sql("CREATE TABLE saved AS SELECT * FROM redis_mq_outbox").update();
        RedisMq first = instance();
        awaitSent();
        first.close();

        // The tables as a relay leaves them that dies between sending and deleting.
        String columns = "row_format, destination, lane, queue_kind, queue_key, verb, written_at, body";
        database.sql("INSERT INTO redis_mq_outbox (" + columns + ") SELECT " + columns + " FROM saved ORDER BY id")
                .update();
        Instant expiry = Instant.now().plusSeconds(1);
        database.sql("UPDATE redis_mq_outbox_turn SET holder = 'dead', expires_at = ?")
                .param(expiry.toEpochMilli() * 1000)
                .update();

        RedisMq second = instance();
        awaitSent();
        assertThat(Instant.now()).isAfter(expiry);
        assertDelivered(second, "a", "b");
    }

    @Test
    void aFrozenRelayLosesItsTurnAndSendsNothingStaleWhenItThaws() {
        RedisMq writer = writerOnly();
        TaskQueue tasks = writer.template().tasks(key);
        database.commit(() -> tasks.schedule("order", "x", HOUR, TASK_AFTER_COMMIT));
        var frozen = new CompletableFuture<Boolean>();
        var thaw = new Gate();
        DataSource freezing = pausingAfter("OCTET_LENGTH", () -> {
            frozen.complete(true);
            thaw.passIgnoringInterrupts();
        });
        RedisMq stale = bed.instance(builder -> configure(builder)
                .dataSource(freezing)
                .outboxPollInterval(Duration.ofMillis(20))
                .sendTimeout(Duration.ofMillis(500)));
        assertThat(frozen).succeedsWithin(Bed.PATIENCE);

        database.commit(() -> tasks.cancel("order", TASK_AFTER_COMMIT));
        RedisMq successor = instance();
        awaitSent();
        successor.close();
        thaw.open();

        database.commit(() -> send(writer, "after the thaw"));
        assertDelivered(stale, "after the thaw");
        assertThat(tasks.remaining("order")).isEmpty();
    }

    /** Runs the action when a connection is closed that has run SQL with this text. */
    private DataSource pausingAfter(String text, Runnable action) {
        return new DelegatingDataSource(database.dataSource()) {
            @Override
            public Connection getConnection() throws SQLException {
                Connection real = super.getConnection();
                var seen = new AtomicBoolean();
                return Reflection.newProxy(Connection.class, (proxy, method, arguments) -> {
                    seen.compareAndSet(false, Arrays.toString(arguments).contains(text));
                    Object result = method.invoke(real, arguments);
                    if (method.getName().equals("close") && seen.get()) {
                        action.run();
                    }
                    return result;
                });
            }
        };
    }

    @Test
    void aRowThatCommitsAfterLaterOnesIsNotSkippedAndHoldsUpNone() {
        RedisMq mq = instance();
        database.commit(() -> {
            mq.template().list(key).send("early row, late commit", AFTER_COMMIT);
            CompletableFuture.runAsync(() -> database.commit(
                            () -> mq.template().list(key).sendAll(Collections.nCopies(50, "x"), text -> AFTER_COMMIT)))
                    .join();
            eventually(() -> assertThat(stored()).isEqualTo(50));
            assertThat(CompletableFuture.runAsync(this::awaitSent)).succeedsWithin(Bed.PATIENCE);
        });
        awaitSent();
        assertThat(stored()).isEqualTo(51);
    }

    @Test
    void severalRelaysSendEachRowOnceAndInOrderForEachKey() {
        List<RedisMq> fleet = List.of(polling(), polling(), polling());
        Concurrently.run(6, writer -> {
            for (int n = 0; n < 200; n += 10) {
                MqSender sender = fleet.get(n % 3).template().list(key);
                List<String> texts = IntStream.range(n, n + 10)
                        .mapToObj(i -> writer + ":" + i)
                        .toList();
                database.commit(() -> sender.sendAll(
                        texts,
                        text -> SendOptions.builder()
                                .messageKey("k" + writer)
                                .afterCommit()
                                .build()));
            }
        });
        awaitSent();
        assertThat(stored()).isEqualTo(1200);
        fleet.get(0)
                .listeners()
                .register(
                        ListenerSettings.builder("all").list(key).concurrency(1).build(),
                        String.class,
                        message -> received.add(message.payload()));
        eventually(() -> assertThat(received).hasSize(1200));
        IntStream.range(0, 6)
                .forEach(writer -> assertThat(received)
                        .filteredOn(text -> text.startsWith(writer + ":"))
                        .isEqualTo(IntStream.range(0, 200)
                                .mapToObj(i -> writer + ":" + i)
                                .toList()));
    }

    @Test
    void aFullDestinationKeepsItsRowsInOrder() {
        RedisMq mq = bed.instance(builder -> configure(builder)
                .destination(DestinationSettings.list(key).capacity(5).build()));
        List<String> texts = IntStream.range(0, 30).mapToObj(String::valueOf).toList();
        database.commit(() -> texts.forEach(text -> send(mq, text)));
        awaitRows(25);
        mq.listeners()
                .register(
                        ListenerSettings.builder("all").list(key).concurrency(1).build(),
                        String.class,
                        message -> received.add(message.payload()));
        eventually(() -> assertThat(received).isEqualTo(texts));
    }

    @Test
    void moreRefusedRowsThanABatchHoldUpNoOtherDestination() {
        RedisMq mq = instance();
        Logs log = bed.closing(new Logs());
        // The keys differ only in case, which many collations ignore.
        String wrong = key.toUpperCase(Locale.ROOT);
        bed.redis().opsForValue().set(wrong, "not a list");
        database.commit(() -> {
            mq.template().list(wrong).sendAll(Collections.nCopies(600, "secret"), text -> AFTER_COMMIT);
            send(mq, "unrelated");
        });
        awaitRows(600);
        assertThat(stored()).isOne();
        eventually(() -> assertThat(log.containing(wrong).toString())
                .contains("stays in the table")
                .doesNotContain("secret"));

        bed.redis().delete(wrong);
        awaitSent();
        assertThat(bed.redis().opsForList().size(wrong)).isEqualTo(600);
    }

    @Test
    void aRowThatCannotBeReadStaysAndHoldsUpOnlyItsOwnKey() {
        RedisMq writer = writerOnly();
        Logs log = bed.closing(new Logs());
        database.commit(() -> writer.template().list(key).send("damaged", AFTER_COMMIT));
        database.sql("UPDATE redis_mq_outbox SET body = ?")
                .param(new byte[] {-1, 2, 3})
                .update();
        database.commit(() -> send(writer, "from a newer release"));
        database.sql("UPDATE redis_mq_outbox SET row_format = 2 WHERE OCTET_LENGTH(body) > 3")
                .update();
        database.commit(() -> {
            send(writer, "same key");
            writer.template().list(key).send("unrelated", AFTER_COMMIT);
        });
        RedisMq mq = instance();
        eventually(() -> assertThat(log.containing("Outbox row").toString()).contains("has format 2", "is damaged"));
        awaitRows(3);
        assertThat(stored()).isOne();

        database.sql("UPDATE redis_mq_outbox SET row_format = 1").update();
        database.sql("DELETE FROM redis_mq_outbox WHERE OCTET_LENGTH(body) = 3").update();
        assertDelivered(mq, "unrelated", "from a newer release", "same key");
    }

    @Test
    void aDelayThatPassedInTheTableIsNotServedAgain() {
        RedisMq writer = writerOnly();
        database.commit(() -> {
            writer.template()
                    .list(key)
                    .send(
                            "overdue",
                            SendOptions.builder()
                                    .delay(Duration.ofMinutes(10))
                                    .afterCommit()
                                    .build());
            writer.template()
                    .list(key)
                    .send(
                            "not yet",
                            SendOptions.builder().delay(HOUR).afterCommit().build());
            writer.template().tasks(key).schedule("task", "x", HOUR, TASK_AFTER_COMMIT);
        });
        database.sql("UPDATE redis_mq_outbox SET written_at = written_at - 1200000000")
                .update();
        RedisMq mq = instance();
        awaitSent();
        eventually(() -> assertThat(stored()).isOne());
        assertDelivered(mq, "overdue");
        assertThat(mq.template().tasks(key).remaining("task").orElseThrow())
                .isBetween(Duration.ofMinutes(38), Duration.ofMinutes(40));
    }

    @Test
    void aPoolThatNeverCommitsByItselfLosesAndRepeatsNothing() {
        HikariDataSource pool = database.pool(settings -> settings.setAutoCommit(false));
        RedisMq mq = bed.instance(builder -> configure(builder).dataSource(pool));
        new TransactionTemplate(new JdbcTransactionManager(pool)).executeWithoutResult(status -> {
            send(mq, "body");
            onAfterCommit(() -> send(mq, "afterCommit"));
        });
        assertDelivered(mq, "body", "afterCommit");
    }

    @Test
    void aTransactionOnAnotherDataSourceIsRefused() {
        RedisMq mq = instance();
        var foreign = new TransactionTemplate(new JdbcTransactionManager(database.pool(settings -> {})));
        assertThatThrownBy(() -> foreign.executeWithoutResult(status -> {
                    database.effects();
                    send(mq, "would outlive a rollback");
                }))
                .isInstanceOf(SendException.class)
                .hasMessageContaining("not on the outbox's DataSource");
        assertThat(database.rows("redis_mq_outbox")).isZero();
    }

    @Test
    void theRelayOutlivesADatabaseOutageAndUsesOnlyWorkerThreads() {
        var away = new AtomicBoolean();
        Set<String> threads = ConcurrentHashMap.newKeySet();
        var flaky = new DelegatingDataSource(database.dataSource()) {
            @Override
            public Connection getConnection() throws SQLException {
                threads.add(Thread.currentThread().getName());
                if (away.get()) {
                    throw new SQLException("Away", "08001");
                }
                return super.getConnection();
            }
        };
        Logs log = bed.closing(new Logs());
        RedisMq mq =
                bed.instance(builder -> configure(builder).dataSource(flaky).outboxPollInterval(Duration.ofMillis(20)));
        away.set(true);
        RedisMq writer = writerOnly();
        database.commit(() -> send(writer, "kept"));
        eventually(() -> assertThat(log.containing("Relaying the outbox failed").toString())
                .contains("08001"));
        away.set(false);
        assertDelivered(mq, "kept");
        threads.remove(Thread.currentThread().getName());
        assertThat(threads).isNotEmpty().allMatch(name -> name.startsWith("redis-mq-worker"));
    }

    @Test
    void closingRelaysWhatHasCommittedAndReopeningRelaysAgain() {
        RedisMq mq = instance();
        RedisMq writer = writerOnly();
        database.commit(() -> send(writer, "before"));
        mq.close();
        assertThat(stored()).isOne();
        database.commit(() -> send(mq, "while closed"));
        mq.start();
        assertDelivered(mq, "before", "while closed");
    }

    @Test
    void aMissingTableOrDataSourceFailsTheStart() {
        database.sql("DROP TABLE redis_mq_outbox").update();
        assertThatThrownBy(this::instance)
                .isInstanceOf(MqConfigurationException.class)
                .hasMessageContainingAll("redis_mq_outbox", "io/redismq/jdbc/schema-");
        assertThatThrownBy(() -> bed.instance(builder -> builder.outbox(true)))
                .isInstanceOf(MqConfigurationException.class)
                .hasMessageContainingAll("outbox.enabled", "no DataSource");
        database.createTables();
        assertThat(database.rows("redis_mq_outbox")).isZero();
    }
}
