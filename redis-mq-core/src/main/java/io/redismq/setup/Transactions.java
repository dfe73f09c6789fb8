package io.redismq.setup;

import com.google.common.base.Suppliers;
import io.redismq.MqConfigurationException;
import io.redismq.internal.feature.aftercommit.AfterCommitSink;
import io.redismq.internal.feature.aftercommit.MemorySink;
import io.redismq.internal.feature.jdbcguard.JdbcGuard;
import io.redismq.internal.feature.outbox.OutboxSink;
import io.redismq.internal.feature.outbox.Relay;
import io.redismq.internal.jdbc.Database;
import io.redismq.internal.listener.IdempotencyKeys;
import io.redismq.internal.send.Router;
import io.redismq.internal.spi.Chores;
import io.redismq.internal.spi.Handler;
import io.redismq.internal.spi.Sink;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.PlatformTransactionManager;

/** Composes what takes part in the application's transactions. Only the parts in use need spring-jdbc. */
final class Transactions {
    private final @Nullable DataSource dataSource;
    private final @Nullable PlatformTransactionManager manager;
    private final @Nullable Relay relay;
    private final Sink sink;
    private final Supplier<JdbcGuard> jdbcGuard;

    Transactions(RedisMqBuilder settings, Router router, Sink direct, Chores chores, Executor workers) {
        dataSource = settings.dataSource;
        manager = settings.transactionManager;
        if (settings.outbox) {
            Database database = database("redis-mq.outbox.enabled is true");
            relay = new Relay(database, direct, workers, settings.sendTimeout, settings.outboxPollInterval);
            chores.add("Relaying the outbox", relay);
            sink = new AfterCommitSink(direct, new OutboxSink(database, router::check, relay::wake));
        } else {
            relay = null;
            sink = new AfterCommitSink(direct, new MemorySink(direct, router::check));
        }
        jdbcGuard = Suppliers.memoize(() -> {
            var guard = new JdbcGuard(database("A listener has idempotency.store: jdbc"), workers);
            chores.add("Sweeping the idempotency table", guard);
            return guard;
        });
    }

    /** Where the template's writes go. */
    Sink sink() {
        return sink;
    }

    Handler guard(Handler handler, IdempotencyKeys keys) {
        return jdbcGuard.get().guard(handler, keys);
    }

    void open() {
        if (relay != null) {
            relay.requireTables();
        }
    }

    /** Must come while sending still works. */
    void close() {
        if (relay != null) {
            relay.finish();
        }
    }

    private Database database(String need) {
        if (dataSource == null) {
            throw new MqConfigurationException(
                    need + ", but redis-mq has no DataSource.",
                    "Add spring-boot-starter-jdbc and one DataSource bean (or mark one @Primary),"
                            + " or call dataSource(...) on the builder.");
        }
        return new Database(dataSource, manager);
    }
}
