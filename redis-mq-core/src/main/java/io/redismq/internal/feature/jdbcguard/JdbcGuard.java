package io.redismq.internal.feature.jdbcguard;

import com.google.common.collect.Comparators;
import io.redismq.internal.jdbc.Database;
import io.redismq.internal.listener.IdempotencyKeys;
import io.redismq.internal.spi.Chore;
import io.redismq.internal.spi.Handler;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Makes the handlers of listeners with {@code idempotency.store: jdbc}. As a chore, it sweeps their old keys. */
public final class JdbcGuard implements Chore {
    private static final Duration SHORTEST_WAIT = Duration.ofSeconds(1);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    private final Database database;
    private final KeyTable table;
    private final Executor workers;
    private volatile Duration sweepEvery = LONGEST_WAIT;
    private volatile Runnable wake = () -> {};

    public JdbcGuard(Database database, Executor workers) {
        this.database = database;
        this.table = new KeyTable(database);
        this.workers = workers;
    }

    public synchronized Handler guard(Handler inner, IdempotencyKeys keys) {
        database.requireTable(KeyTable.NAME);
        sweepEvery = Comparators.min(sweepEvery, Comparators.max(keys.settings().retention(), SHORTEST_WAIT));
        wake.run();
        return new TransactionalHandler(inner, keys, database, table);
    }

    @Override
    public void open(Runnable wake) {
        this.wake = wake;
    }

    @Override
    public CompletableFuture<Duration> pass() {
        return Database.passOn(workers, () -> table.sweep() ? Duration.ZERO : sweepEvery);
    }
}
