package io.redismq.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.redismq.ListenerSettings;
import io.redismq.ListenerStatistics;
import io.redismq.MqConfigurationException;
import io.redismq.MqListenerContainer;
import io.redismq.internal.spi.Futures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A registered listener, which has a new consumption for each start. */
final class Container implements MqListenerContainer {

    private static final Logger log = LoggerFactory.getLogger(MqListenerContainer.class);
    private static final Duration START_WAIT = Duration.ofSeconds(4);
    private static final Duration LAST_WAIT = Duration.ofSeconds(1);

    private final Listener listener;
    private final Shared shared;
    private final Tally tally = new Tally();
    private final Reporter reporter;
    private volatile @Nullable Consumption running;
    private volatile @Nullable Consumption latest;
    private CompletableFuture<Void> stopped = completedFuture(null);

    Container(Listener listener, Shared shared) {
        this.listener = listener;
        this.shared = shared;
        reporter = new Reporter(listener.settings(), tally, shared.alerts(), shared.threads());
    }

    /** Starts the listeners together, and waits briefly so that a server that is set up wrongly fails the start. */
    static void startAll(List<Container> containers) {
        List<CompletableFuture<Void>> firstFetches =
                containers.stream().map(Container::begin).toList();
        try {
            Startup.check(firstFetches, START_WAIT);
        } catch (MqConfigurationException mistake) {
            stopAll(containers);
            throw mistake;
        }
    }

    /** Stops the listeners together, so that they share one shutdown timeout. */
    static void stopAll(List<Container> containers) {
        // A handler that stops its own listener cannot wait for itself.
        boolean fromHandler = containers.stream().anyMatch(Container::includesCaller);
        CompletableFuture<Void> all =
                Futures.all(containers.stream().map(Container::end).toList());
        if (!fromHandler) {
            all.join();
        }
    }

    @Override
    public ListenerSettings settings() {
        return listener.settings();
    }

    @Override
    public void start() {
        startAll(List.of(this));
    }

    @Override
    public void stop() {
        stopAll(List.of(this));
    }

    @Override
    public boolean isRunning() {
        return running != null;
    }

    @Override
    public ListenerStatistics statistics() {
        return tally.statistics(load());
    }

    /** Whether this thread is inside the listener or one of its alerts, both of which a stop waits for. */
    boolean includesCaller() {
        return load().includesCaller() || reporter.isAlertingOnThisThread();
    }

    private Load load() {
        Consumption consumption = latest;
        return consumption == null ? Load.NONE : consumption.load();
    }

    /** A start during a stop waits for it, so that the listener never runs above its concurrency. */
    private synchronized CompletableFuture<Void> begin() {
        if (running != null) {
            return completedFuture(null);
        }
        var consumption = new Consumption(listener, shared, reporter);
        running = consumption;
        shared.keepAlive().acquire();
        return stopped.thenCompose(done -> startUnlessEnded(consumption));
    }

    private synchronized CompletableFuture<Void> startUnlessEnded(Consumption consumption) {
        if (!consumption.equals(running)) {
            return completedFuture(null);
        }
        latest = consumption;
        return consumption.start();
    }

    synchronized CompletableFuture<Void> end() {
        Consumption consumption = running;
        if (consumption != null) {
            running = null;
            CompletableFuture<Void> drained = consumption.drain();
            CompletableFuture<Void> ended = within(drained, shared.shutdownTimeout())
                    .thenCompose(inTime -> inTime ? completedFuture(true) : interrupt(consumption, drained))
                    .thenCompose(over -> within(consumption.halt(), LAST_WAIT))
                    .thenRun(() -> {
                        tally.stopped();
                        shared.keepAlive().release();
                    });
            stopped = CompletableFuture.allOf(stopped, ended);
        }
        return stopped;
    }

    private CompletableFuture<Boolean> interrupt(Consumption consumption, CompletableFuture<Void> drained) {
        log.warn(
                "Listener '{}' did not finish within shutdown-timeout, with {} messages running. Its handlers are"
                        + " interrupted, and whatever stays unsettled runs again when its lease expires",
                id(),
                consumption.load().running());
        consumption.interruptHandlers();
        return within(drained, LAST_WAIT);
    }

    private CompletableFuture<Boolean> within(CompletableFuture<Void> future, Duration limit) {
        var inTime = new CompletableFuture<Boolean>();
        Future<?> timeout = shared.threads().after(limit.toNanos(), () -> inTime.complete(false));
        future.thenRun(() -> {
            timeout.cancel(false);
            inTime.complete(true);
        });
        return inTime;
    }
}
