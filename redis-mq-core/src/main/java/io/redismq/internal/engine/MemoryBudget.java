package io.redismq.internal.engine;

import io.redismq.internal.spi.Delivery;
import java.util.List;

/** Bounds the messages that all listeners hold together, by bytes and so by count. */
final class MemoryBudget {

    /** The objects around a message's body. */
    static final int OVERHEAD = 200;

    // Each listener may always hold this much, so that a slow one cannot starve the others.
    private static final int FLOOR = 64 << 10;
    // A fetched message is copied, and then decoded, so the heap must hold several times this.
    private static final long LIMIT = Math.min(Runtime.getRuntime().maxMemory() / 10, 256 << 20);

    private final int maxMessageSize;
    private long used;

    MemoryBudget(int maxMessageSize) {
        this.maxMessageSize = maxMessageSize;
    }

    /** One listener's part of the budget. */
    final class Account {

        private long held;
        private boolean closed;

        /** Sets aside up to {@code wanted} bytes, or nothing if less than {@code least} is free. */
        int reserve(int wanted, int least) {
            synchronized (MemoryBudget.this) {
                long granted = Math.min(wanted, Math.max(LIMIT - used, FLOOR - held));
                if (granted < least) {
                    // Room for one large message is kept for listeners that hold nothing.
                    granted = held == 0 && (used == 0 || used + least <= LIMIT + maxMessageSize) ? least : 0;
                }
                add(granted);
                return (int) granted;
            }
        }

        void add(long bytes) {
            synchronized (MemoryBudget.this) {
                if (!closed) {
                    held += bytes;
                    used += bytes;
                }
            }
        }

        boolean isEmpty() {
            synchronized (MemoryBudget.this) {
                return held == 0;
            }
        }

        void close() {
            synchronized (MemoryBudget.this) {
                add(-held);
                closed = true;
            }
        }
    }

    static long weigh(List<Delivery> deliveries) {
        long bytes = 0;
        for (Delivery delivery : deliveries) {
            bytes += delivery.size() + OVERHEAD;
        }
        return bytes;
    }
}
