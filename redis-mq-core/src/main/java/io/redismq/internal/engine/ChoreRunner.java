package io.redismq.internal.engine;

import io.redismq.internal.spi.Alarm;
import io.redismq.internal.spi.Chore;
import io.redismq.internal.spi.Chores;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.RedisFailure;
import io.redismq.internal.spi.Timers;
import io.redismq.internal.spi.Traces;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs every chore's passes, one at a time for each, and carries on after any failure. */
public final class ChoreRunner implements Chores {

    private static final Logger log = LoggerFactory.getLogger(ChoreRunner.class);

    private final Timers timers;
    private final Set<Entry> entries = new LinkedHashSet<>();
    private boolean open;

    public ChoreRunner(Timers timers) {
        this.timers = timers;
    }

    @Override
    public synchronized Runnable add(String name, Chore chore) {
        var entry = new Entry(name, chore);
        entries.add(entry);
        if (open) {
            entry.start();
        }
        return () -> remove(entry);
    }

    public synchronized void open() {
        if (!open) {
            open = true;
            entries.forEach(Entry::start);
        }
    }

    public synchronized void close() {
        if (open) {
            open = false;
            entries.forEach(Entry::stop);
        }
    }

    private synchronized void remove(Entry entry) {
        if (entries.remove(entry) && open) {
            entry.stop();
        }
    }

    private final class Entry {

        private final String name;
        private final Chore chore;
        private final Alarm alarm = new Alarm(timers, this::run);
        private boolean active;
        private boolean busy;
        private boolean woken;
        private @Nullable String problem;

        Entry(String name, Chore chore) {
            this.name = name;
            this.chore = chore;
        }

        void start() {
            chore.open(this::wake);
            synchronized (this) {
                active = true;
                alarm.ringBy(System.nanoTime());
            }
        }

        void stop() {
            synchronized (this) {
                active = false;
                alarm.cancel();
            }
            chore.close();
        }

        private synchronized void wake() {
            woken = true;
            if (active && !busy) {
                alarm.ringBy(System.nanoTime());
            }
        }

        private void run() {
            synchronized (this) {
                if (!active || busy) {
                    return;
                }
                busy = true;
                woken = false;
            }
            Futures.attempt(chore::pass).whenComplete(this::ended);
        }

        private synchronized void ended(@Nullable Duration wait, @Nullable Throwable thrown) {
            busy = false;
            if (active) {
                report(thrown == null ? null : Futures.unwrap(thrown));
                Duration pause = wait == null ? RedisFailure.RETRY_AFTER : woken ? Duration.ZERO : wait;
                alarm.ringBy(System.nanoTime() + pause.toNanos());
            }
        }

        /** One line for each new problem. The connection reports an outage once for everyone. */
        private void report(@Nullable Throwable failure) {
            String before = problem;
            problem = failure == null || RedisFailure.isOutage(failure) ? null : Traces.safe(failure);
            if (problem != null && !problem.equals(before)) {
                log.warn("{} failed, and will be tried again. {}", name, problem);
            }
        }
    }
}
