package io.redismq.internal.engine;

import io.redismq.ListenerSettings;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Demand;
import io.redismq.internal.spi.Handler;
import io.redismq.internal.spi.Lease;
import io.redismq.internal.spi.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Runs one listener's messages on workers, and gathers their outcomes. A worker goes from one message to the next
 * with no hand-over; while messages wait and slots are free, one more worker is always on its way.
 */
final class Dispatcher {

    // Outcomes are reported in groups while there is other work to do, and at once when there is none.
    private static final int REPORT_COUNT = Demand.MAX_COUNT;
    private static final long REPORT_AFTER = Duration.ofMillis(2).toNanos();
    private static final long STUCK_AFTER = Duration.ofSeconds(1).toNanos();
    private static final Outcome RUN_AGAIN = new Outcome.Defer(Duration.ZERO);

    private final ListenerSettings settings;
    private final long lease;
    private final RetryPolicy policy;
    private final Handler handler;
    private final Executor workers;
    private final Runnable onProgress;
    private final Intake intake;
    private final Slots slots = new Slots();
    private List<Delivery> decided = new ArrayList<>();
    private long reportedAt = System.nanoTime();
    private boolean recruiting;
    private boolean holding;
    private boolean aborted;

    /** @param onProgress called, with no lock held, when there are outcomes to take or room to fetch */
    Dispatcher(ListenerSettings settings, Intake intake, Handler handler, Executor workers, Runnable onProgress) {
        this.settings = settings;
        this.lease = settings.lease().toNanos();
        this.policy = new RetryPolicy(settings.retry());
        this.intake = intake;
        this.handler = handler;
        this.workers = workers;
        this.onProgress = onProgress;
    }

    synchronized void offer(List<Delivery> deliveries, boolean moreComing) {
        for (Delivery delivery : deliveries) {
            Outcome outcome = delivery.outcome() != null ? delivery.outcome() : policy.screen(delivery);
            if (outcome == null) {
                intake.add(delivery);
            } else {
                decide(delivery, outcome);
            }
        }
        intake.expectMore(moreComing);
    }

    /** Sends for a worker, if one would find something to start. */
    void recruit() {
        boolean needed;
        synchronized (this) {
            needed = claimRecruit(System.nanoTime());
        }
        if (needed) {
            workers.execute(this::work);
        }
    }

    synchronized int demand() {
        return intake.demand(settings.concurrency() - slots.size());
    }

    synchronized List<Delivery> takeDecided() {
        List<Delivery> taken = decided;
        if (taken.isEmpty()) {
            return List.of();
        }
        decided = new ArrayList<>(taken.size());
        return taken;
    }

    /** When a waiting batch is due, or {@code otherwise} if that is sooner. */
    synchronized long nextDue(long now, long otherwise) {
        boolean waiting = intake.size() > 0 && intake.readyAt() - now > 0;
        return waiting && intake.readyAt() - otherwise < 0 ? intake.readyAt() : otherwise;
    }

    /** Lets a batch that is not full start now. */
    synchronized void stopWaiting() {
        intake.stopWaiting();
    }

    /** Starts nothing new from now on. */
    synchronized void hold() {
        holding = true;
    }

    /** Gives back what waits in the buffer, if it cannot start soon. Returns whether there was any. */
    synchronized boolean giveBackSurplus(long now) {
        boolean surplus =
                holding ? intake.size() > 0 : slots.size() == settings.concurrency() && intake.isHoarding(now);
        if (surplus) {
            intake.takeUnstarted().forEach(delivery -> decide(delivery, Outcome.GiveBack.UNSTARTED));
        }
        return surplus;
    }

    /** Interrupts every handler. One that fails because of it spends no attempt. */
    synchronized void abort() {
        holding = true;
        aborted = true;
        intake.takeHalves().forEach(delivery -> decide(delivery, RUN_AGAIN));
        slots.startedBy(System.nanoTime()).forEach(Slot::interrupt);
    }

    /** Fails the runs that are over their time. Returns how many have just been found to ignore that. */
    synchronized int enforceTimeout(long now) {
        long limit = now - settings.handlerTimeout().toNanos();
        int newlyStuck = 0;
        for (Slot slot : slots.startedBy(limit)) {
            if (slot.unsettled > 0) {
                slot.timedOut = true;
                slot.interrupt();
                failOpen(
                        slot, new TimeoutException("Not settled within handler-timeout, " + settings.handlerTimeout()));
            } else if (slot.timedOut && !slot.stuck && limit - slot.startedAt > STUCK_AFTER) {
                slot.stuck = true;
                newlyStuck++;
            }
        }
        return newlyStuck;
    }

    /** What the workers hold now. */
    record Load(int running, int buffered, int stuck, boolean includesCaller) {}

    synchronized Load load() {
        List<Slot> all = slots.startedBy(System.nanoTime());
        return new Load(
                all.stream().mapToInt(slot -> slot.unsettled).sum(),
                intake.size(),
                (int) all.stream().filter(slot -> slot.stuck).count(),
                all.stream().anyMatch(slot -> Thread.currentThread().equals(slot.thread)));
    }

    synchronized boolean isIdle() {
        return slots.size() == 0;
    }

    void settle(Slot slot, Delivery delivery, Outcome outcome) {
        synchronized (this) {
            if (slot.unsettled == 0 || delivery.outcome() != null) {
                return;
            }
            decide(delivery, policy.limit(delivery, outcome));
            close(slot, 1);
            if (!shouldReport(System.nanoTime())) {
                return;
            }
        }
        onProgress.run();
    }

    void succeed(Slot slot) {
        synchronized (this) {
            if (slot.unsettled == 0) {
                return;
            }
            List<Delivery> members = slot.deliveries();
            for (int i = 0; i < members.size(); i++) {
                if (members.get(i).outcome() == null) {
                    decide(members.get(i), Outcome.Done.HANDLED);
                }
            }
            close(slot, slot.unsettled);
            if (Thread.currentThread().equals(slot.thread) || !shouldReport(System.nanoTime())) {
                return;
            }
        }
        onProgress.run();
    }

    void fail(Slot slot, Throwable thrown) {
        synchronized (this) {
            failOpen(slot, thrown);
            if (Thread.currentThread().equals(slot.thread)) {
                return;
            }
        }
        onProgress.run();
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
                returned.thread = null;
                // Interrupts are sent under this lock, so none meant for that run can reach the next.
                Thread.interrupted();
                releaseIfDone(returned, now);
            }
            next = start(now);
            recruit = claimRecruit(now);
            report = (returned != null || !decided.isEmpty()) && shouldReport(now);
        }
        if (recruit) {
            workers.execute(this::work);
        }
        if (report) {
            onProgress.run();
        }
        return next;
    }

    private @Nullable Slot start(long now) {
        while (canStart(now)) {
            List<Delivery> members = intake.take();
            if (isOwned(members, now)) {
                var slot = new Slot(this, members, now);
                slots.add(slot);
                return slot;
            }
            members.forEach(delivery -> decide(delivery, Outcome.GiveBack.UNSTARTED));
        }
        return null;
    }

    /** After a pause or an outage another instance may have the messages, and starting them would repeat them. */
    private boolean isOwned(List<Delivery> members, long now) {
        for (int i = 0; i < members.size(); i++) {
            Lease held = members.get(i).lease();
            if (held.isRevoked() || now - held.confirmedAt() > lease) {
                return false;
            }
        }
        return true;
    }

    private boolean canStart(long now) {
        return slots.size() < settings.concurrency() && (holding ? intake.hasHalves() : intake.isReady(now));
    }

    private boolean claimRecruit(long now) {
        boolean needed = !recruiting && canStart(now);
        recruiting |= needed;
        return needed;
    }

    private boolean shouldReport(long now) {
        boolean due = intake.isLow() || holding || decided.size() == REPORT_COUNT || now - reportedAt > REPORT_AFTER;
        reportedAt = due ? now : reportedAt;
        return due;
    }

    private void failOpen(Slot slot, Throwable thrown) {
        List<Delivery> open = slot.open();
        if (open.isEmpty()) {
            return;
        }
        if (aborted) {
            open.forEach(delivery -> decide(delivery, RUN_AGAIN));
        } else if (open.size() > 1) {
            intake.split(open);
        } else {
            decide(open.get(0), policy.limit(open.get(0), new Outcome.Failed(thrown)));
        }
        close(slot, open.size());
    }

    private void decide(Delivery delivery, Outcome outcome) {
        delivery.decide(outcome);
        decided.add(delivery);
    }

    private void close(Slot slot, int members) {
        slot.unsettled -= members;
        if (slot.thread == null) {
            releaseIfDone(slot, System.nanoTime());
        }
    }

    private void releaseIfDone(Slot slot, long now) {
        if (slot.unsettled == 0) {
            slots.remove(slot);
            intake.recordRun(now - slot.startedAt);
        }
    }
}
