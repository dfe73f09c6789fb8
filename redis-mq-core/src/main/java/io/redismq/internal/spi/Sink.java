package io.redismq.internal.spi;

import io.redismq.SendException;
import io.redismq.SendResult;

/** Where sends, schedules and cancels go. */
@FunctionalInterface
public interface Sink {

    /** Runs on the caller's thread, which it blocks only while the send buffer is full. Calls the receipt once. */
    void write(Outgoing outgoing, Receipt receipt);

    /** Learns a write's fate, perhaps on an I/O thread, so it must not block or run users' code. */
    interface Receipt {

        /** {@code DUPLICATE} means that nothing changed; for a cancel, that no first run was prevented. */
        void done(SendResult result);

        void failed(SendException failure);

        /** True if the sender does nothing more until it has this receipt, so that no later write needs to follow it. */
        default boolean isAwaited() {
            return false;
        }
    }
}
