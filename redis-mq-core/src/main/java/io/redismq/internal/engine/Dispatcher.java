package io.redismq.internal.engine;

import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Demand;
import io.redismq.internal.spi.Handler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where the workers meet the coordinator, under one lock. A worker goes from one message to the next with no
 * hand-over; while messages wait and slots are free, one more worker is always on its way.
 */
final class Dispatcher {

    // Outcomes are reported in groups while there is other work to do, and at once when there is none.
    private static final int REPORT_COUNT = Demand.MAX_COUNT;
    private static final long REPORT_AFTER = Duration.ofMillis(2).toNanos();

    private final Intake intake;
    private final Runs runs;
    private final Handler handler;
    private final Executor workers;
    private final Runnable onProgress;
    private long reportedAt = System.nanoTime();
    private boolean recruiting;

    /** @param onProgress called, with no lock held, when there are outcomes to take or room to fetch */
    Dispatcher(Listener listener, Duration patience, Executor workers, Runnable onProgress) {
        this.intake = new Intake(listener.settings().concurrency(), listener.batch(), patience);
        this.runs = new Runs(listener.settings(), intake, listener.times());
        this.handler = listener.handler();
        this.workers = workers;
        this.onProgress = onProgress;
    }

    synchronized void offer(List<Delivery> deliveries, boolean moreComing) {
        deliveries.forEach(runs::admit);
        intake.expectMore(moreComing);
    }

    /** Lets a batch that is not full start when its wait is over. */
    synchronized void expectNoMore() {
        intake.expectMore(false);
    }

    /** Lets a batch that is not full start now. */
    synchronized void stopWaiting() {
        intake.stopWaiting();
    }

    synchronized int demand() {
        return intake.demand(runs.freeSlots());
    }

    synchronized int startable() {
        return intake.startable(runs.freeSlots());
    }

    synchronized long nextDue(long now, long otherwise) {
        return intake.nextDue(now, otherwise);
    }

    /** Asks something of the runs, under the lock. */
    synchronized <T> T ask(Function<Runs, T> question) {
        return question.apply(runs);
    }

    /** Changes the runs under the lock, from any thread, and reports it. */
    void change(Consumer<Runs> change) {
        boolean report;
        synchronized (this) {
            change.accept(runs);
            long now = System.nanoTime();
            // A slot may have come free, and only a step sends for a worker.
            report = shouldReport(now) || runs.canStart(now);
        }
        if (report) {
            onProgress.run();
        }
    }

    /** As {@link #change}, for a run's last word: its own worker reports that when the handler returns. */
    void conclude(Slot slot, Consumer<Runs> change) {
        if (slot.isOnThisThread()) {
            synchronized (this) {
                change.accept(runs);
            }
        } else {
            change(change);
        }
    }

    /** Sends for a worker, if one would find something to start. */
    void recruit() {
        boolean needed;
        synchronized (this) {
            needed = claimRecruit(System.nanoTime());
        }
        if (needed) {
            sendWorker();
        }
    }

    private void sendWorker() {
        try {
            workers.execute(this::work);
        } catch (OutOfMemoryError noMoreThreads) {
            // The workers there are go on, and the next step asks again.
            synchronized (this) {
                recruiting = false;
            }
        }
    }

    private void work() {
        for (Slot slot = advance(null); slot != null; slot = advance(slot)) {
            try {
                handler.handle(slot);
            } catch (Throwable thrown) {
                slot.fail(thrown);
            }
        }
    }

    /** Leaves the run that has returned, if any, and enters the next. */
    private @Nullable Slot advance(@Nullable Slot returned) {
        Slot next;
        boolean recruit;
        boolean report;
        synchronized (this) {
            long now = System.nanoTime();
            if (returned == null) {
                recruiting = false;
            } else {
                runs.returned(returned, now);
                // Interrupts are sent under this lock, so none meant for that run can reach the next.
                Thread.interrupted();
            }
            next = runs.start(this, now);
            recruit = claimRecruit(now);
            report = (returned != null || runs.decidedCount() > 0) && shouldReport(now);
        }
        if (recruit) {
            sendWorker();
        }
        if (report) {
            onProgress.run();
        }
        return next;
    }

    private boolean claimRecruit(long now) {
        boolean needed = !recruiting && runs.canStart(now);
        recruiting |= needed;
        return needed;
    }

    private boolean shouldReport(long now) {
        boolean due = intake.isLow() || runs.decidedCount() == REPORT_COUNT || now - reportedAt > REPORT_AFTER;
        reportedAt = due ? now : reportedAt;
        return due;
    }
}
