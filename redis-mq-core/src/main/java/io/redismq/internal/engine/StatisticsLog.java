package io.redismq.internal.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.redismq.ListenerStatistics;
import io.redismq.MqListenerContainer;
import io.redismq.internal.spi.Chore;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs one line of statistics for each listener, at a fixed interval. */
public final class StatisticsLog implements Chore {

    private static final Logger log = LoggerFactory.getLogger(ListenerStatistics.class);

    private final Engine engine;
    private final Duration interval;
    private final Executor executor;
    private volatile boolean justOpened;

    public StatisticsLog(Engine engine, Duration interval, Executor executor) {
        this.engine = engine;
        this.interval = interval;
        this.executor = executor;
    }

    @Override
    public void open(Runnable wake) {
        justOpened = true;
    }

    @Override
    public CompletableFuture<Duration> pass() {
        if (justOpened) {
            justOpened = false;
            return completedFuture(interval);
        }
        return CompletableFuture.runAsync(() -> engine.all().forEach(StatisticsLog::log), executor)
                .thenApply(logged -> interval);
    }

    private static void log(MqListenerContainer listener) {
        ListenerStatistics now = listener.statistics();
        log.info(
                "Listener '{}': running={} buffered={} completed={} retried={} dead={} duplicates={} lost={} stuck={}",
                listener.id(),
                now.running(),
                now.buffered(),
                now.completed(),
                now.retried(),
                now.dead(),
                now.duplicates(),
                now.lost(),
                now.stuck());
    }
}
