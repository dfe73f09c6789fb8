package io.redismq.internal.feature.outbox;

import io.redismq.SendException;
import io.redismq.SendException.Reason;
import io.redismq.SendResult;
import io.redismq.internal.jdbc.Database;
import io.redismq.internal.spi.Envelope;
import io.redismq.internal.spi.Outgoing;
import io.redismq.internal.spi.Sink;
import io.redismq.internal.spi.Synchronizations;
import io.redismq.internal.spi.Tokens;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.support.TransactionSynchronization;

/** Writes a row in the caller's transaction, so that the database decides whether the write exists. */
public final class OutboxSink implements Sink {
    private static final Logger log = LoggerFactory.getLogger(OutboxSink.class);

    private final Database database;
    private final OutboxTable table;
    private final Consumer<Outgoing> check;
    private final Runnable wakeRelay;

    /** @param check throws a {@link SendException} for a write that could never be sent */
    public OutboxSink(Database database, Consumer<Outgoing> check, Runnable wakeRelay) {
        this.database = database;
        this.table = new OutboxTable(database);
        this.check = check;
        this.wakeRelay = wakeRelay;
    }

    @Override
    public void write(Outgoing outgoing, Receipt receipt) {
        Outgoing named = withId(outgoing);
        try {
            check.accept(named);
            insert(named);
        } catch (SendException refusal) {
            receipt.failed(refusal);
            return;
        }
        receipt.done(new SendResult(named.envelope().id(), SendResult.Status.DEFERRED));
    }

    private void insert(Outgoing outgoing) {
        try {
            if (!database.isInTransaction()) {
                throw refusal(outgoing, "The transaction is not on the outbox's DataSource", null);
            }
            table.insert(Row.of(outgoing));
        } catch (DataAccessException failure) {
            throw refusal(outgoing, Database.describe(failure), failure);
        }
        Synchronizations.own(Commit.class, commit -> commit.isFor(this), Commit::new).rowsSinceCommitBegan = true;
    }

    /** With an id, Redis recognises a row that is relayed twice. */
    private static Outgoing withId(Outgoing outgoing) {
        Envelope envelope = outgoing.envelope();
        return envelope.id() != null
                ? outgoing
                : outgoing.with(envelope.with(Tokens.next(), envelope.messageKey(), envelope.headers()));
    }

    private static SendException refusal(Outgoing outgoing, String why, @Nullable Throwable cause) {
        return new SendException(
                Reason.REJECTED, "A write to " + outgoing.queue() + " could not enter the outbox. " + why, cause);
    }

    private final class Commit implements TransactionSynchronization {
        private boolean rowsSinceCommitBegan;

        boolean isFor(OutboxSink sink) {
            return OutboxSink.this.equals(sink);
        }

        @Override
        public void beforeCompletion() {
            rowsSinceCommitBegan = false;
        }

        /** An afterCommit callback still has the transaction's connection, but no commit follows it. */
        @Override
        public void afterCompletion(int status) {
            try {
                if (status == STATUS_COMMITTED && rowsSinceCommitBegan) {
                    database.commitStragglers();
                }
            } catch (DataAccessException failure) {
                log.error("Outbox rows written after a commit may be lost. {}", Database.describe(failure));
            }
            if (status != STATUS_ROLLED_BACK) {
                wakeRelay.run();
            }
        }
    }
}
