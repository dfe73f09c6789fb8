package io.redismq.internal.engine;

import io.redismq.ListenerSettings;
import io.redismq.internal.spi.Alarm;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Fetched;
import io.redismq.internal.spi.Source;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One listener from a start to its stop: joins the source to the workers, and drains both at the end. */
final class Consumption {

    private static final long LONGEST_TICK = Duration.ofMillis(100).toNanos();
    private static final long IDLE_TICK = Duration.ofSeconds(10).toNanos();

    private final Source source;
    private final Reporter reporter;
    private final MemoryBudget.Account memory;
    private final long tick;
    private final Coordinator coordinator = new Coordinator(this::step);
    private final Alarm alarm;
    private final Dispatcher dispatcher;
    private final Leases leases;
    private final Settler settler;
    private final Quarantine quarantine;
    private final Fetcher fetcher;
    private final CompletableFuture<Void> firstFetch = new CompletableFuture<>();
    private final CompletableFuture<Void> drained = new CompletableFuture<>();
    private boolean draining;
    private boolean halted;

    Consumption(Listener listener, Shared shared, Reporter reporter) {
        ListenerSettings settings = listener.settings();
        this.source = listener.source().get();
        this.reporter = reporter;
        memory = shared.memory().new Account();
        tick = Math.min(LONGEST_TICK, settings.lease().toNanos() / 10);
        alarm = new Alarm(shared.threads(), coordinator::signal);
        dispatcher = new Dispatcher(listener, source.patience(), shared.threads(), coordinator::signal);
        leases = new Leases(source, coordinator, reporter, settings.lease());
        settler = new Settler(source, coordinator, dispatcher, reporter, this::answered);
        quarantine = new Quarantine(shared.ward(), leases);
        fetcher = new Fetcher(source, coordinator, dispatcher, memory, quarantine, this::fetched);
    }

    /** The future ends once the listener has its place and has fetched, and fails if that fetch does. */
    CompletableFuture<Void> start() {
        source.open(fetcher::wake);
        fetcher.wake();
        return CompletableFuture.allOf(source.join(), firstFetch);
    }

    /** Stops fetching. The future ends once all that was held is settled or given back, and reported. */
    CompletableFuture<Void> drain() {
        if (!source.patience().isZero()) {
            dispatcher.change(Runs::hold);
        }
        coordinator.run(() -> draining = true);
        return drained;
    }

    void interruptHandlers() {
        dispatcher.change(Runs::abort);
        coordinator.signal();
    }

    /** Lets go of everything. Leases still in hand expire, so their messages go to others. */
    CompletableFuture<Void> halt() {
        var closed = new CompletableFuture<Void>();
        coordinator.run(() -> {
            halted = true;
            alarm.cancel();
            quarantine.leave();
            memory.close();
            coordinator.whenDone(source::close, failure -> closed.complete(null));
        });
        return closed;
    }

    Load load() {
        return dispatcher.ask(Runs::load);
    }

    /** Renewals and outcomes go before the fetch, so that after an outage it reclaims nothing that still runs. */
    private void step() {
        if (halted) {
            return;
        }
        long now = System.nanoTime();
        reporter.stuck(dispatcher.ask(runs -> runs.enforceTimeout(now)));
        // What the fetch in flight brings comes later in the queue, so it must go back in the same step.
        if (!fetcher.isBusy() && dispatcher.ask(runs -> runs.giveBackSurplus(now))) {
            settler.expectReturns();
        }
        leases.renewIfDue(now);
        settler.flush(now);
        boolean fetching = !draining && !settler.isReturning();
        if (fetching) {
            fetcher.fetchIfDue(now);
        } else if (draining) {
            dispatcher.stopWaiting();
        }
        dispatcher.recruit();
        boolean idle = memory.isEmpty() && dispatcher.ask(Runs::isIdle);
        if (draining && idle) {
            drained.complete(null);
        }
        long next = dispatcher.nextDue(now, now + (idle ? IDLE_TICK : tick));
        alarm.ringBy(fetching ? fetcher.nextDue(now, next) : next);
    }

    private void fetched(Fetched fetched) {
        leases.hold(fetched.deliveries());
        dispatcher.offer(fetched.deliveries(), fetched.waitNanos() == 0);
        reporter.fetched(fetched);
        if (fetched.failure() == null) {
            firstFetch.complete(null);
        } else {
            firstFetch.completeExceptionally(fetched.failure());
        }
    }

    /** Memory is held until the alerts are out, so a slow alert slows fetching and fills no queue. */
    private void answered(List<Delivery> deliveries) {
        leases.release(deliveries);
        long weight = MemoryBudget.weigh(deliveries);
        reporter.settled(deliveries, () -> {
            memory.add(-weight);
            coordinator.signal();
        });
    }
}
