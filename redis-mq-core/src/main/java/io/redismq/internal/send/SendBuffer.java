package io.redismq.internal.send;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Bounds the bytes of all writes that Redis has not yet answered. */
final class SendBuffer {

    // A batch is copied on its way out, so the heap must hold several times this.
    private static final int CAPACITY = (int) Math.min(Runtime.getRuntime().maxMemory() / 24, 32 << 20);

    // Fair, so that a flood of small writes cannot keep a large one out.
    private final Semaphore free = new Semaphore(CAPACITY, true);

    /** False if the buffer stays full until the deadline. */
    boolean take(int weight, long deadline) {
        int permits = permits(weight);
        return (!free.hasQueuedThreads() && free.tryAcquire(permits)) || await(permits, deadline - System.nanoTime());
    }

    void release(List<Pending> writes) {
        int permits = 0;
        for (Pending write : writes) {
            permits += permits(write.weight());
        }
        free.release(permits);
    }

    void awaitEmpty(Duration limit) {
        if (await(CAPACITY, limit.toNanos())) {
            free.release(CAPACITY);
        }
    }

    private boolean await(int permits, long nanos) {
        try {
            return free.tryAcquire(permits, nanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** A write larger than the buffer gets in alone. */
    private static int permits(int weight) {
        return Math.min(weight, CAPACITY);
    }
}
