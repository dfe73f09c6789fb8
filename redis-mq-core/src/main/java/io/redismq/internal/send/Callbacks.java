package io.redismq.internal.send;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Completes users' futures off the I/O threads. One worker drains a burst, and always has a successor on the way,
 * so a callback that blocks holds up no other.
 */
final class Callbacks implements Executor {

    private static final int MAX_WORKERS = 128;

    private final Executor executor;
    private final Queue<Runnable> queue = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean recruiting = new AtomicBoolean();
    private final AtomicInteger workers = new AtomicInteger();

    Callbacks(Executor executor) {
        this.executor = executor;
    }

    @Override
    public void execute(Runnable completion) {
        queue.add(completion);
        recruit();
    }

    private void recruit() {
        if (!recruiting.get()
                && !queue.isEmpty()
                && workers.get() < MAX_WORKERS
                && recruiting.compareAndSet(false, true)) {
            workers.incrementAndGet();
            executor.execute(this::work);
        }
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
