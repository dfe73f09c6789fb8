package io.redismq.internal.feature.meters;

import com.google.common.collect.Maps;
import io.micrometer.core.instrument.MeterRegistry;
import io.redismq.QueueName;
import io.redismq.RedisMqAdmin;
import io.redismq.internal.spi.Chore;
import io.redismq.internal.spi.Futures;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Keeps the queue gauges fresh in the background, so that no scrape waits for Redis, and only while they are read. */
public final class QueueSurvey implements Chore {

    private static final long UNREAD_AFTER = Duration.ofMinutes(10).toNanos();

    private final MeterRegistry registry;
    private final RedisMqAdmin admin;
    private final Predicate<QueueName> named;
    private final Duration interval;
    private final Executor workers;
    private final Map<QueueName, QueueGauges> gauges = new HashMap<>();
    private volatile Runnable wake = () -> {};
    private volatile long readAt;

    /** @param named whether a destination is one of the few that get gauges */
    public QueueSurvey(
            MeterRegistry registry,
            RedisMqAdmin admin,
            Predicate<QueueName> named,
            Duration interval,
            Executor workers) {
        this.registry = registry;
        this.admin = admin;
        this.named = named;
        this.interval = interval;
        this.workers = workers;
    }

    @Override
    public void open(Runnable wake) {
        this.wake = wake;
        readAt = System.nanoTime();
    }

    @Override
    public CompletableFuture<Duration> pass() {
        return CompletableFuture.supplyAsync(this::survey, workers)
                .thenCompose(Futures::all)
                .thenApply(done -> interval);
    }

    @Override
    public synchronized void close() {
        gauges.values().forEach(one -> one.show(null));
    }

    private synchronized List<CompletableFuture<Void>> survey() {
        Set<QueueName> watched =
                admin.localQueues().stream().filter(this::isWatched).collect(Collectors.toSet());
        Map<QueueName, QueueGauges> gone = Maps.filterKeys(gauges, queue -> !watched.contains(queue));
        gone.values().forEach(QueueGauges::remove);
        gone.clear();
        return watched.stream().map(this::refresh).toList();
    }

    /** Without a group, a stream's finished entries would pass for a backlog. */
    private boolean isWatched(QueueName queue) {
        return (queue.kind() != QueueName.Kind.STREAM || queue.group() != null) && named.test(queue.destination());
    }

    private CompletableFuture<Void> refresh(QueueName queue) {
        QueueGauges shown = gauges.computeIfAbsent(queue, fresh -> new QueueGauges(registry, fresh, this::noteRead));
        if (isUnread()) {
            shown.show(null);
            return CompletableFuture.completedFuture(null);
        }
        // Whoever uses the queue reports why it fails.
        return Futures.attempt(() -> admin.statusAsync(queue))
                .exceptionally(failure -> null)
                .thenAccept(shown::show);
    }

    private void noteRead() {
        boolean resting = isUnread();
        readAt = System.nanoTime();
        if (resting) {
            wake.run();
        }
    }

    private boolean isUnread() {
        return System.nanoTime() - readAt > UNREAD_AFTER;
    }
}
