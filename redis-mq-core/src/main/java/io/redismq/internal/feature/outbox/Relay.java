package io.redismq.internal.feature.outbox;

import io.redismq.internal.feature.outbox.OutboxTable.Waiting;
import io.redismq.internal.jdbc.Database;
import io.redismq.internal.spi.Chore;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.Sink;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/** Takes committed rows to Redis, a batch in each pass. Every instance has a relay, and they take turns. */
public final class Relay implements Chore {
    private static final Duration TURN_POLL = Duration.ofMillis(50);

    private final Database database;
    private final OutboxTable table;
    private final Turn turn;
    private final Sink sink;
    private final Executor workers;
    private final Duration sendTimeout;
    private final Duration pollInterval;
    private final Pauses pauses = new Pauses();
    private final Lock passing = new ReentrantLock();
    private volatile Runnable wake = () -> {};
    private volatile boolean running;

    /** @param pollInterval how often to look for rows that another instance left behind */
    public Relay(Database database, Sink sink, Executor workers, Duration sendTimeout, Duration pollInterval) {
        this.database = database;
        this.table = new OutboxTable(database);
        this.turn = new Turn(database, sendTimeout);
        this.sink = sink;
        this.workers = workers;
        this.sendTimeout = sendTimeout;
        this.pollInterval = pollInterval;
    }

    public void requireTables() {
        database.requireTable(OutboxTable.NAME);
        database.requireTable(Turn.TABLE);
    }

    public void wake() {
        wake.run();
    }

    @Override
    public void open(Runnable wake) {
        this.wake = wake;
        running = true;
    }

    @Override
    public CompletableFuture<Duration> pass() {
        return Database.passOn(workers, () -> relayIf(() -> running));
    }

    /** Makes a last pass, so that what has just committed need not wait for the next start. */
    public void finish() {
        if (running) {
            running = false;
            Futures.awaitEnd(Database.passOn(workers, () -> relayIf(() -> true)), sendTimeout);
        }
    }

    private Duration relayIf(BooleanSupplier wanted) {
        passing.lock();
        try {
            return wanted.getAsBoolean() ? relay() : pollInterval;
        } finally {
            passing.unlock();
        }
    }

    private Duration relay() {
        Set<Long> paused = pauses.active();
        if (!table.hasAny(paused)) {
            return pauses.untilFirstEnd(paused, pollInterval);
        }
        if (!turn.take()) {
            return TURN_POLL;
        }
        try {
            // Read under the turn: an earlier read could hold rows that another relay has sent since.
            List<Waiting> rows = table.oldest(paused);
            new Shipment(table, sink, turn, pauses).send(rows);
            return Duration.ZERO;
        } finally {
            turn.release();
        }
    }
}
