package io.redismq.internal.engine;

import io.redismq.ListenerSettings;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Lease;
import io.redismq.internal.spi.Outcome;
import io.redismq.internal.spi.RunTimes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Takes each delivery of a listener from the intake, through a slot, to its outcome. The dispatcher's lock guards
 * it. Times are {@link System#nanoTime()}s.
 */
final class Runs {

    private static final long STUCK_AFTER = Duration.ofSeconds(1).toNanos();
    private static final Outcome RUN_AGAIN = new Outcome.Defer(Duration.ZERO);

    private final ListenerSettings settings;
    private final long lease;
    private final RetryPolicy policy;
    private final Intake intake;
    private final RunTimes times;
    private final Slots slots = new Slots();
    private List<Delivery> decided = new ArrayList<>();
    private boolean holding;
    private boolean aborted;

    Runs(ListenerSettings settings, Intake intake, RunTimes times) {
        this.settings = settings;
        this.lease = settings.lease().toNanos();
        this.policy = new RetryPolicy(settings.retry());
        this.intake = intake;
        this.times = times;
    }

    void admit(Delivery delivery) {
        Outcome outcome = delivery.outcome() != null ? delivery.outcome() : policy.screen(delivery);
        if (outcome == null) {
            intake.add(delivery);
        } else {
            decide(delivery, outcome);
        }
    }

    int freeSlots() {
        return settings.concurrency() - slots.size();
    }

    boolean canStart(long now) {
        return freeSlots() > 0 && (holding ? intake.hasHalves() : intake.isReady(now));
    }

    /** Starts a run on the calling thread, if one can start. */
    @Nullable
    Slot start(Dispatcher dispatcher, long now) {
        while (canStart(now)) {
            boolean hasRun = intake.hasHalves();
            List<Delivery> members = intake.take();
            if (isOwned(members, now)) {
                var slot = new Slot(dispatcher, members, now);
                slots.add(slot);
                return slot;
            }
            decideAll(members, hasRun ? RUN_AGAIN : Outcome.GiveBack.UNSTARTED);
        }
        return null;
    }

    void returned(Slot slot, long now) {
        slot.thread = null;
        releaseIfDone(slot, now);
    }

    void settle(Slot slot, Delivery delivery, Outcome outcome) {
        if (slot.unsettled > 0 && delivery.outcome() == null) {
            decide(delivery, policy.limit(delivery, outcome));
            close(slot, 1);
        }
    }

    void succeed(Slot slot) {
        List<Delivery> members = slot.deliveries();
        for (int i = 0; i < members.size(); i++) {
            settle(slot, members.get(i), Outcome.Done.HANDLED);
        }
    }

    void fail(Slot slot, Throwable thrown) {
        List<Delivery> open = slot.open();
        if (aborted || open.size() == 1) {
            open.forEach(delivery -> settle(slot, delivery, aborted ? RUN_AGAIN : new Outcome.Failed(thrown)));
        } else if (!open.isEmpty()) {
            intake.split(open);
            close(slot, open.size());
        }
    }

    /** Fails the runs that are over their time. Returns how many have just been found to ignore that. */
    int enforceTimeout(long now) {
        long limit = now - settings.handlerTimeout().toNanos();
        int newlyStuck = 0;
        for (Slot slot : slots.startedBy(limit)) {
            if (slot.unsettled > 0) {
                slot.timedOut = true;
                slot.interrupt();
                fail(slot, new TimeoutException("Not settled within handler-timeout, " + settings.handlerTimeout()));
            } else if (slot.timedOut && !slot.stuck && limit - slot.startedAt > STUCK_AFTER) {
                slot.stuck = true;
                newlyStuck++;
            }
        }
        return newlyStuck;
    }

    /** Starts nothing new from now on. */
    void hold() {
        holding = true;
    }

    /** Gives back what waits in the intake, if it cannot start soon. Returns whether there was any. */
    boolean giveBackSurplus(long now) {
        boolean surplus = holding ? intake.size() > 0 : freeSlots() == 0 && intake.isHoarding(now);
        if (surplus) {
            decideAll(intake.takeUnstarted(), Outcome.GiveBack.UNSTARTED);
        }
        return surplus;
    }

    /** Interrupts every handler. One that fails because of it spends no attempt. */
    void abort() {
        holding = true;
        aborted = true;
        decideAll(intake.takeHalves(), RUN_AGAIN);
        slots.startedBy(System.nanoTime()).forEach(Slot::interrupt);
    }

    int decidedCount() {
        return decided.size();
    }

    List<Delivery> takeDecided() {
        List<Delivery> taken = decided;
        if (taken.isEmpty()) {
            return List.of();
        }
        decided = new ArrayList<>(taken.size());
        return taken;
    }

    boolean isIdle() {
        return slots.size() == 0;
    }

    Load load() {
        List<Slot> all = slots.startedBy(System.nanoTime());
        return new Load(
                all.stream().mapToInt(slot -> slot.unsettled).sum(),
                intake.size(),
                (int) all.stream().filter(slot -> slot.stuck).count(),
                all.stream().anyMatch(Slot::isOnThisThread));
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

    private void decideAll(List<Delivery> deliveries, Outcome outcome) {
        deliveries.forEach(delivery -> decide(delivery, outcome));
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
            times.ran(slot.startedAt, now);
        }
    }
}
