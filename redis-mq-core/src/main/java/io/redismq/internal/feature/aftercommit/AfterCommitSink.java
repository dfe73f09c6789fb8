package io.redismq.internal.feature.aftercommit;

import io.redismq.internal.spi.Outgoing;
import io.redismq.internal.spi.Sink;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Tells the writes that must wait for a commit from those that leave at once. */
public final class AfterCommitSink implements Sink {
    private final Sink direct;
    private final Sink deferred;

    /** @param deferred gets the writes that wait, on a thread that has a transaction */
    public AfterCommitSink(Sink direct, Sink deferred) {
        this.direct = direct;
        this.deferred = deferred;
    }

    @Override
    public void write(Outgoing outgoing, Receipt receipt) {
        boolean waits = outgoing.afterCommit()
                && TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.isSynchronizationActive();
        (waits ? deferred : direct).write(outgoing, receipt);
    }
}
