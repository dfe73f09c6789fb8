package io.redismq.internal.spi;

import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Calls one action at the earliest of the times asked for. Asking for a later time costs almost nothing. */
public final class Alarm {

    private final Timers timers;
    private final Runnable action;
    private @Nullable Future<?> pending;
    private long dueAt;

    public Alarm(Timers timers, Runnable action) {
        this.timers = timers;
        this.action = action;
    }

    /** The time is a {@link System#nanoTime()}. The action must ask again for any later time it needs. */
    public synchronized void ringBy(long time) {
        if (pending == null || pending.isDone() || time - dueAt < 0) {
            cancel();
            dueAt = time;
            pending = timers.after(time - System.nanoTime(), () -> ring(time));
        }
    }

    public synchronized void cancel() {
        if (pending != null) {
            pending.cancel(false);
            pending = null;
        }
    }

    private void ring(long time) {
        synchronized (this) {
            if (dueAt == time) {
                pending = null;
            }
        }
        action.run();
    }
}
