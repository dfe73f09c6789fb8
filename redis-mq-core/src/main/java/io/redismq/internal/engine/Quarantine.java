package io.redismq.internal.engine;

import io.redismq.internal.spi.Demand;
import io.redismq.internal.spi.Fetched;
import io.redismq.internal.spi.Lease;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Runs a message that may have killed a process on its own: no other suspect runs in this instance, and its
 * listener starts nothing else. Only runs that have already outlasted a lease go on beside it.
 */
final class Quarantine {

    /** What the listener may fetch now. */
    enum Ruling {
        ANYTHING,
        ONE_SUSPECT,
        NOTHING
    }

    private final Semaphore ward;
    private final Leases leases;
    private boolean suspectWaiting;
    private boolean admitted;
    private @Nullable Lease suspect;

    /** @param ward one permit for the whole instance */
    Quarantine(Semaphore ward, Leases leases) {
        this.ward = ward;
        this.leases = leases;
    }

    /** Leaves the ward once the suspect is settled, and enters it for the next. Returns whether it has just entered. */
    boolean admit() {
        if (suspect != null && !leases.holds(suspect)) {
            leave();
        }
        boolean entered = !admitted && suspectWaiting && ward.tryAcquire();
        admitted |= entered;
        return entered;
    }

    Ruling rule(long now) {
        if (suspect != null) {
            return leases.isRecent(suspect, now) ? Ruling.NOTHING : Ruling.ANYTHING;
        }
        if (!admitted) {
            return Ruling.ANYTHING;
        }
        return leases.anyRecent(now) ? Ruling.NOTHING : Ruling.ONE_SUSPECT;
    }

    void fetched(Demand demand, Fetched fetched) {
        suspectWaiting = fetched.suspectWaiting();
        if (demand.suspect() && !fetched.deliveries().isEmpty()) {
            suspect = fetched.deliveries().get(0).lease();
        } else if (demand.suspect() && !suspectWaiting) {
            leave();
        }
    }

    void leave() {
        if (admitted) {
            ward.release();
        }
        admitted = false;
        suspect = null;
    }
}
