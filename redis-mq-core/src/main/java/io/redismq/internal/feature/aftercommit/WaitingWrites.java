package io.redismq.internal.feature.aftercommit;

import io.redismq.BulkSendException;
import io.redismq.SendException;
import io.redismq.internal.send.Bulk;
import io.redismq.internal.spi.Outgoing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The writes of one transaction, in the order they were made. */
final class WaitingWrites implements TransactionSynchronization {
    private static final Logger log = LoggerFactory.getLogger(WaitingWrites.class);

    private record Waiting(Outgoing outgoing, long since) {}

    private final Bulk bulk;
    private final List<Waiting> writes = new ArrayList<>();
    private final IdentityHashMap<Object, Integer> sizeAtSavepoint = new IdentityHashMap<>();

    WaitingWrites(Bulk bulk) {
        this.bulk = bulk;
    }

    @SuppressWarnings("ReferenceEquality")
    boolean goTo(Bulk other) {
        return bulk == other;
    }

    void add(Outgoing outgoing) {
        writes.add(new Waiting(outgoing, System.nanoTime()));
    }

    /** First, so that what other callbacks send after completion does not overtake these writes. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void savepoint(Object savepoint) {
        sizeAtSavepoint.put(savepoint, writes.size());
    }

    /** A savepoint that is not known is older than the first write. */
    @Override
    public void savepointRollback(Object savepoint) {
        int kept = Math.min(sizeAtSavepoint.getOrDefault(savepoint, 0), writes.size());
        writes.subList(kept, writes.size()).clear();
    }

    /** Only afterCommit can throw to the caller, and a throw there skips later callbacks, so sending goes last. */
    @Override
    public void beforeCompletion() {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                SendException failure = send();
                if (failure != null) {
                    throw failure;
                }
            }
        });
    }

    /** Writes are left here if another afterCommit callback made the first of them, or threw. */
    @Override
    public void afterCompletion(int status) {
        if (status == STATUS_COMMITTED) {
            send();
        } else if (status == STATUS_UNKNOWN && !writes.isEmpty()) {
            log.error(
                    "It is not known whether a transaction committed, so its {} afterCommit writes were not sent",
                    writes.size());
        }
    }

    private @Nullable SendException send() {
        long now = System.nanoTime();
        List<Outgoing> due = writes.stream()
                .map(write -> write.outgoing().after(Duration.ofNanos(now - write.since())))
                .toList();
        writes.clear();
        try {
            bulk.writeAll(due);
            return null;
        } catch (BulkSendException failure) {
            String message = "The transaction committed, but of its afterCommit writes " + failure.getMessage();
            log.error("{}. They are not tried again; the outbox would keep them.", message);
            return new SendException(failure.reason(), message, failure);
        }
    }
}
