package io.redismq.internal.feature.jdbcguard;

import static java.util.Objects.requireNonNull;

import io.redismq.MessageDecodingException;
import io.redismq.MqConfigurationException;
import io.redismq.RedisMqException;
import io.redismq.internal.feature.jdbcguard.TentativeRun.Verdict;
import io.redismq.internal.jdbc.Database;
import io.redismq.internal.listener.IdempotencyKeys;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Handler;
import io.redismq.internal.spi.Outcome;
import io.redismq.internal.spi.Run;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.dao.TransientDataAccessException;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Runs a handler in the transaction that records its keys. That transaction commits only if every member succeeded:
 * one member's writes cannot be told from another's, so otherwise it rolls back and the rest run again.
 */
final class TransactionalHandler implements Handler {
    private static final Outcome IN_PROGRESS_ELSEWHERE = new Outcome.Defer(Duration.ofMillis(200));
    private static final Outcome ASYNCHRONOUS = Outcome.Dead.from(new MqConfigurationException(
            "The listener returned before its work had ended, but idempotency.store: jdbc commits when it returns.",
            "Finish the work in the listener, or use the Redis store."));

    private final Handler inner;
    private final IdempotencyKeys keys;
    private final Database database;
    private final KeyTable table;
    private final TransactionTemplate transaction;

    TransactionalHandler(Handler inner, IdempotencyKeys keys, Database database, KeyTable table) {
        this.inner = inner;
        this.keys = keys;
        this.database = database;
        this.table = table;
        this.transaction = new TransactionTemplate(database.transactions());
    }

    @Override
    public void handle(Run run) {
        Map<Delivery, String> open = hashKeys(run);
        while (!open.isEmpty()) {
            Verdict verdict = requireNonNull(transaction.execute(status -> attempt(run, open, status)));
            verdict.outcomes().forEach(run::settle);
            open.keySet().removeAll(verdict.outcomes().keySet());
            if (verdict.failure() != null) {
                run.fail(verdict.failure());
                return;
            }
        }
    }

    private Map<Delivery, String> hashKeys(Run run) {
        Map<Delivery, String> hashes = new LinkedHashMap<>();
        for (Delivery delivery : run.deliveries()) {
            try {
                hashes.put(delivery, KeyTable.hash(keys.scopeOf(delivery.lease().queue()), keys.keyOf(delivery)));
            } catch (MessageDecodingException unreadable) {
                run.settle(delivery, Outcome.Dead.from(unreadable));
            }
        }
        return hashes;
    }

    /** Returns the outcomes that hold once the transaction has ended as it is marked to. */
    private Verdict attempt(Run run, Map<Delivery, String> open, TransactionStatus status) {
        if (!database.isInTransaction()) {
            throw new MqConfigurationException(
                    "idempotency.store: jdbc has a transaction manager that does not manage its DataSource.",
                    "Give redis-mq the DataSource and the transaction manager that the listener writes through.");
        }
        Map<String, Delivery> fresh = skipFinished(run, open);
        try {
            table.record(fresh.keySet(), keys.settings().retention());
        } catch (DuplicateKeyException | TransientDataAccessException contended) {
            status.setRollbackOnly();
            return all(fresh.values(), IN_PROGRESS_ELSEWHERE);
        }
        Verdict verdict = runHandler(fresh.values());
        if (verdict.failure() != null || !verdict.outcomes().isEmpty()) {
            status.setRollbackOnly();
            return verdict;
        }
        // After an SQL error that the handler caught, a commit may report success and keep nothing.
        if (table.recorded(fresh.keySet()).size() < fresh.size()) {
            throw new RedisMqException("The database rolled the transaction back while the listener ran", null);
        }
        return all(fresh.values(), Outcome.Done.HANDLED);
    }

    /** The first member of each key that is not finished. A second one stays open for the next round. */
    private Map<String, Delivery> skipFinished(Run run, Map<Delivery, String> open) {
        Set<String> finished = table.recorded(open.values());
        Map<String, Delivery> fresh = new LinkedHashMap<>();
        open.forEach((delivery, hash) -> {
            if (finished.contains(hash)) {
                run.settle(delivery, Outcome.Done.DUPLICATE);
            } else {
                fresh.putIfAbsent(hash, delivery);
            }
        });
        open.values().removeAll(finished);
        return fresh;
    }

    private Verdict runHandler(Collection<Delivery> members) {
        var tentative = new TentativeRun(members);
        try {
            if (!members.isEmpty()) {
                inner.handle(tentative);
            }
        } catch (Throwable thrown) {
            tentative.fail(thrown);
        }
        return tentative.verdict(ASYNCHRONOUS);
    }

    private static Verdict all(Collection<Delivery> members, Outcome outcome) {
        Map<Delivery, Outcome> outcomes = new LinkedHashMap<>();
        members.forEach(member -> outcomes.put(member, outcome));
        return new Verdict(outcomes, null);
    }
}
