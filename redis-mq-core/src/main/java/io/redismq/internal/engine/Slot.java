package io.redismq.internal.engine;

import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Outcome;
import io.redismq.internal.spi.Run;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run, which holds a unit of concurrency until its handler has returned and its members are settled. */
final class Slot implements Run {

    private final Dispatcher dispatcher;
    private final List<Delivery> members;

    // The dispatcher's lock guards the rest.
    final long startedAt;
    int unsettled;
    boolean timedOut;
    boolean stuck;

    /** The thread that is inside the handler, if one is. */
    @Nullable
    Thread thread = Thread.currentThread();

    @Nullable
    Slot older;

    @Nullable
    Slot newer;

    Slot(Dispatcher dispatcher, List<Delivery> members, long startedAt) {
        this.dispatcher = dispatcher;
        this.members = members;
        this.startedAt = startedAt;
        this.unsettled = members.size();
    }

    @Override
    public List<Delivery> deliveries() {
        return members;
    }

    @Override
    public void settle(Delivery delivery, Outcome outcome) {
        dispatcher.change(runs -> runs.settle(this, delivery, outcome));
    }

    @Override
    public void succeed() {
        dispatcher.conclude(this, runs -> runs.succeed(this));
    }

    @Override
    public void fail(Throwable thrown) {
        dispatcher.conclude(this, runs -> runs.fail(this, thrown));
    }

    /** The members without an outcome; none once this run has ended, though they may have gone on to another. */
    List<Delivery> open() {
        return unsettled == 0
                ? List.of()
                : members.stream().filter(member -> member.outcome() == null).toList();
    }

    /** Safe without the lock, since only the thread itself sets or clears this. */
    boolean isOnThisThread() {
        return Thread.currentThread().equals(thread);
    }

    void interrupt() {
        if (thread != null) {
            thread.interrupt();
        }
    }
}
