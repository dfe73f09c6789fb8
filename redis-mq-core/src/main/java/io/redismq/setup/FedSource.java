package io.redismq.setup;

import io.redismq.internal.spi.Demand;
import io.redismq.internal.spi.Fetched;
import io.redismq.internal.spi.ForwardingSource;
import io.redismq.internal.spi.Source;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** A source whose queue is fed by background work, which runs for as long as the source is open. */
final class FedSource extends ForwardingSource {

    private final Supplier<List<Runnable>> start;
    private volatile List<Runnable> stops = List.of();

    /** @param start starts the work, and returns what stops it */
    FedSource(Source inner, Supplier<List<Runnable>> start) {
        super(inner);
        this.start = start;
    }

    @Override
    public void open(Runnable wake) {
        inner.open(wake);
        stops = start.get();
    }

    @Override
    public CompletableFuture<Fetched> fetch(Demand demand) {
        return inner.fetch(demand);
    }

    @Override
    public CompletableFuture<Void> close() {
        stops.forEach(Runnable::run);
        return inner.close();
    }
}
