package io.redismq.internal.engine;

import io.redismq.internal.spi.Demand;
import io.redismq.internal.spi.Fetched;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.Source;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Decides when to fetch and how much, within the workers' demand and the memory budget. */
final class Fetcher {

    private static final int LEAST_BYTES = 64 << 10;
    private static final int MOST_BYTES = 2 << 20;
    private static final long MEMORY_RETRY = Duration.ofMillis(20).toNanos();

    private final Source source;
    private final Coordinator coordinator;
    private final Dispatcher dispatcher;
    private final MemoryBudget.Account memory;
    private final Quarantine quarantine;
    private final Consumer<Fetched> onFetched;
    private final AtomicBoolean woken = new AtomicBoolean();
    private boolean busy;
    private long dueAt = System.nanoTime();
    private long typicalSize = 256;
    private int needsBytes;

    Fetcher(
            Source source,
            Coordinator coordinator,
            Dispatcher dispatcher,
            MemoryBudget.Account memory,
            Quarantine quarantine,
            Consumer<Fetched> onFetched) {
        this.source = source;
        this.coordinator = coordinator;
        this.dispatcher = dispatcher;
        this.memory = memory;
        this.quarantine = quarantine;
        this.onFetched = onFetched;
    }

    /** Any thread may call this. */
    void wake() {
        woken.set(true);
        coordinator.signal();
    }

    boolean isBusy() {
        return busy;
    }

    /** When the next fetch is due, or {@code otherwise} if that is sooner or the fetch waits for something else. */
    long nextDue(long now, long otherwise) {
        if (busy) {
            return otherwise;
        }
        long due = dueAt - now > 0 || !memory.isEmpty() ? dueAt : now + MEMORY_RETRY;
        return due - now > 0 && due - otherwise < 0 ? due : otherwise;
    }

    void fetchIfDue(long now) {
        if (busy) {
            return;
        }
        if (quarantine.admit()) {
            woken.set(true);
        }
        Quarantine.Ruling ruling = quarantine.rule(now);
        boolean suspect = ruling == Quarantine.Ruling.ONE_SUSPECT;
        if (ruling == Quarantine.Ruling.NOTHING) {
            dispatcher.expectNoMore();
        } else if (woken.get() || now - dueAt >= 0) {
            int count =
                    Math.min(dispatcher.demand(), source.mayFetchAhead() ? Demand.MAX_COUNT : dispatcher.startable());
            if (count > 0) {
                fetch(suspect ? 1 : count, suspect);
            }
        }
    }

    private void fetch(int count, boolean suspect) {
        long wanted = Math.min(Math.max(2L * count * typicalSize, LEAST_BYTES), MOST_BYTES);
        int least = Math.max(needsBytes, (int) Math.min(typicalSize, LEAST_BYTES));
        int bytes = memory.reserve((int) Math.max(wanted, least), least);
        if (bytes == 0) {
            dispatcher.expectNoMore();
            return;
        }
        // Redis reads what is asked for before it knows the size, so large messages are asked for few at a time.
        var demand = new Demand(
                (int) Math.max(1, Math.min(count, bytes / typicalSize)), dispatcher.startable(), bytes, suspect);
        busy = true;
        woken.set(false);
        Futures.attempt(() -> source.fetch(demand))
                .exceptionally(Fetched::failed)
                .thenAccept(fetched -> coordinator.run(() -> ended(demand, fetched)));
    }

    private void ended(Demand demand, Fetched fetched) {
        busy = false;
        dueAt = System.nanoTime() + fetched.waitNanos();
        needsBytes = fetched.needsBytes();
        long weight = MemoryBudget.weigh(fetched.deliveries());
        memory.add(weight - demand.bytes());
        if (weight > 0) {
            typicalSize = weight / fetched.deliveries().size();
        } else if (needsBytes > 0) {
            typicalSize = needsBytes;
        }
        quarantine.fetched(demand, fetched);
        onFetched.accept(fetched);
    }
}
