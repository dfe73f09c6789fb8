package io.redismq;

import java.time.Instant;
import java.util.Optional;

/** The series that Redis keeps for the whole fleet. A failed write is a {@link SendException}. */
public interface RecurringTasks {

    /**
     * Stores the series, replacing one with the same queue and id. If the recurrence is unchanged, the next tick stays
     * as it is, so every instance may call this at every start.
     */
    void schedule(RecurringTask task);

    /** Ends the series, and cancels its latest tick unless that is running. Returns false if there was none. */
    boolean remove(String queue, String id);

    /** When the next tick falls by Redis's clock: in the past if it is overdue, and empty if there is no such series. */
    Optional<Instant> nextTick(String queue, String id);
}
