package io.redismq.internal.feature.fanin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.redismq.internal.spi.Demand;
import io.redismq.internal.spi.Fetched;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Asks each branch in turn, for what the ones before it could not supply. */
final class StrictDraw implements Draw {

    @Override
    public CompletableFuture<List<Fetched>> from(List<Branch> ready, Demand demand) {
        return next(ready.iterator(), demand, new ArrayList<>());
    }

    private static CompletableFuture<List<Fetched>> next(
            Iterator<Branch> branches, Demand demand, List<Fetched> parts) {
        return branches.next().fetch(demand).thenCompose(part -> {
            parts.add(part);
            int count = demand.count() - part.deliveries().size();
            int bytes = (int) (demand.bytes() - part.bytes());
            boolean exhausted = part.waitNanos() > 0;
            return exhausted && count > 0 && bytes > 0 && branches.hasNext()
                    ? next(branches, demand.limitedTo(count, bytes), parts)
                    : completedFuture(parts);
        });
    }
}
