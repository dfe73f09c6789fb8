package io.redismq.internal.feature.fanin;

import io.redismq.internal.spi.Demand;
import io.redismq.internal.spi.Fetched;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.Source;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One of several sources, with what its last fetch said, so that an idle one is not asked again and again. */
final class Branch {

    private final Source source;
    private volatile boolean woken;
    private Fetched last = Fetched.nothing(0);
    private long dueAt = System.nanoTime();

    Branch(Source source) {
        this.source = source;
    }

    Source source() {
        return source;
    }

    void open(Runnable wake) {
        source.open(() -> {
            woken = true;
            wake.run();
        });
    }

    /** Nanoseconds until a fetch is worth making. */
    long waitNanos(long now) {
        return woken ? 0 : Math.max(0, dueAt - now);
    }

    /** What the last fetch said, without its messages. */
    Fetched last() {
        return last;
    }

    /** Never fails, so that one source that is away takes no other's messages with it. */
    CompletableFuture<Fetched> fetch(Demand demand) {
        woken = false;
        return Futures.attempt(() -> source.fetch(demand))
                .exceptionally(Fetched::failed)
                .thenApply(fetched -> {
                    last = new Fetched(
                            List.of(),
                            0,
                            fetched.needsBytes(),
                            fetched.suspectWaiting(),
                            List.of(),
                            0,
                            fetched.failure());
                    dueAt = System.nanoTime() + fetched.waitNanos();
                    return fetched;
                });
    }
}
