package io.redismq.internal.spi;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A source that changes some verbs of another. */
public abstract class ForwardingSource implements Source {

    protected final Source inner;

    protected ForwardingSource(Source inner) {
        this.inner = inner;
    }

    @Override
    public void open(Runnable wake) {
        inner.open(wake);
    }

    @Override
    public CompletableFuture<Void> join() {
        return inner.join();
    }

    @Override
    public CompletableFuture<Void> settle(List<Delivery> deliveries) {
        return inner.settle(deliveries);
    }

    @Override
    public CompletableFuture<Void> renew(List<Lease> leases) {
        return inner.renew(leases);
    }

    @Override
    public Duration patience() {
        return inner.patience();
    }

    @Override
    public boolean mayFetchAhead() {
        return inner.mayFetchAhead();
    }

    @Override
    public CompletableFuture<Void> close() {
        return inner.close();
    }
}
