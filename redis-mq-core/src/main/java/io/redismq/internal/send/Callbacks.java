package io.redismq.internal.send;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Completes users' futures off the I/O threads. One worker drains a burst, and always has a successor on the way,
 * so a callback that blocks holds up no other.
 */
final class Callbacks implements Executor {

    // This many workers are allowed, and as many more each time that all stay blocked for the stall time.
    private static final int WORKERS = 128;
    private static final long STALL_MILLIS = 100;

    private final Executor executor;
    private final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean recruiting = new AtomicBoolean();
    private final AtomicBoolean watching = new AtomicBoolean();
    private final AtomicInteger workers = new AtomicInteger();
    private volatile int limit = WORKERS;

    Callbacks(Executor executor) {
        this.executor = executor;
    }

    @Override
    public void execute(Runnable completion) {
        queue.add(completion);
        recruit();
    }

    private void recruit() {
        if (recruiting.get() || queue.isEmpty()) {
            return;
        }
        if (workers.get() >= limit) {
            watchForStall();
        } else if (recruiting.compareAndSet(false, true)) {
            workers.incrementAndGet();
            executor.execute(this::work);
        }
    }

    /** Blocked callbacks may be waiting for futures that are still in the queue, so a fixed limit could deadlock. */
    private void watchForStall() {
        if (watching.get() || !watching.compareAndSet(false, true)) {
            return;
        }
        Runnable head = queue.peek();
        CompletableFuture.delayedExecutor(STALL_MILLIS, TimeUnit.MILLISECONDS, executor)
                .execute(() -> {
                    boolean stalled = head != null && head.equals(queue.peek());
                    limit = stalled ? workers.get() + WORKERS : WORKERS;
                    watching.set(false);
                    recruit();
                });
    }

    private void work() {
        recruiting.set(false);
        for (Runnable next = queue.poll(); next != null; next = queue.poll()) {
            recruit();
            next.run();
        }
        workers.decrementAndGet();
        recruit();
    }
}
