package io.redismq.internal.engine;

import com.google.common.primitives.Ints;
import io.redismq.ListenerSettings;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Demand;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * The messages that are fetched and not started: how many more to fetch, and which start next. The dispatcher's
 * lock guards it. Times are {@link System#nanoTime()}s.
 */
final class Intake {

    // Enough work to cover a round trip, and too little for another instance to miss.
    private static final long HORIZON = Duration.ofMillis(10).toNanos();

    private static final int MAX_PREFETCH = 2 * Demand.MAX_COUNT;
    private static final int SMOOTHING = 16;

    private final int concurrency;
    private final int batchSize;
    private final long patience;
    private final Deque<Delivery> buffer = new ArrayDeque<>();
    private final Deque<List<Delivery>> halves = new ArrayDeque<>();
    private long maxWait;
    private boolean moreComing;
    private double runNanos = Double.NaN;

    Intake(int concurrency, ListenerSettings.Batch batch, Duration patience) {
        this.concurrency = concurrency;
        this.batchSize = batch.maxSize();
        this.maxWait = batch.maxWait().toNanos();
        this.patience = patience.toNanos();
    }

    void add(Delivery delivery) {
        buffer.add(delivery);
    }

    /** While more is coming, a batch waits to be filled. */
    void expectMore(boolean moreComing) {
        this.moreComing = moreComing;
    }

    void stopWaiting() {
        moreComing = false;
        maxWait = 0;
    }

    /** The members of a failed batch run again before anything new. */
    void split(List<Delivery> failed) {
        int middle = failed.size() / 2;
        halves.addFirst(failed.subList(middle, failed.size()));
        halves.addFirst(failed.subList(0, middle));
    }

    boolean isReady(long now) {
        return !halves.isEmpty()
                || buffer.size() >= batchSize
                || (!buffer.isEmpty() && !moreComing && now - readyAt() >= 0);
    }

    /** When a batch that is not full stops waiting. The buffer must not be empty. */
    private long readyAt() {
        return buffer.element().lease().fetchedAt() + maxWait;
    }

    List<Delivery> take() {
        if (!halves.isEmpty()) {
            return halves.remove();
        }
        if (batchSize == 1) {
            return List.of(buffer.remove());
        }
        List<Delivery> batch = new ArrayList<>(Math.min(batchSize, buffer.size()));
        while (batch.size() < batchSize && !buffer.isEmpty()) {
            batch.add(buffer.remove());
        }
        return batch;
    }

    /** Removes the messages that have never started. */
    List<Delivery> takeUnstarted() {
        List<Delivery> all = new ArrayList<>(buffer);
        buffer.clear();
        runNanos = Double.NaN;
        return all;
    }

    /** True if handlers have turned slow, and other instances could start what waits here. */
    boolean isHoarding(long now) {
        return patience > 0 && !buffer.isEmpty() && now - readyAt() >= patience;
    }

    void recordRun(long nanos) {
        // Starting from the horizon, one quick run is not taken for the rule.
        double before = Double.isNaN(runNanos) ? (double) HORIZON * concurrency : runNanos;
        runNanos = before + (nanos - before) / SMOOTHING;
    }

    /** How many messages to fetch now: what free workers can start, and what all will finish within the horizon. */
    int demand(int freeWorkers) {
        double runsAhead = patience > 0 && !Double.isNaN(runNanos) ? HORIZON * concurrency / Math.max(runNanos, 1) : 0;
        long ahead = Math.min(((long) runsAhead) * batchSize, MAX_PREFETCH);
        long wanted = room(freeWorkers) + ahead;
        // Small top-ups cost a round trip each.
        return wanted <= 0 || wanted < ahead / 2 ? 0 : (int) Math.min(wanted, Demand.MAX_COUNT);
    }

    int startable(int freeWorkers) {
        return Ints.saturatedCast(Math.max(0, room(freeWorkers)));
    }

    private long room(int freeWorkers) {
        return Math.max(0, freeWorkers - halves.size()) * (long) batchSize - buffer.size();
    }

    /** When a waiting batch is due or the buffer has waited too long, or {@code otherwise} if that is sooner. */
    long nextDue(long now, long otherwise) {
        if (buffer.isEmpty()) {
            return otherwise;
        }
        long due = readyAt() - now > 0 ? readyAt() : readyAt() + patience;
        return due - now > 0 && due - otherwise < 0 ? due : otherwise;
    }

    boolean isLow() {
        return buffer.size() < batchSize;
    }

    int size() {
        return buffer.size();
    }

    boolean hasHalves() {
        return !halves.isEmpty();
    }

    List<Delivery> takeHalves() {
        List<Delivery> all = halves.stream().flatMap(List::stream).toList();
        halves.clear();
        return all;
    }
}
