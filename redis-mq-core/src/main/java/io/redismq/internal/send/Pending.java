package io.redismq.internal.send;

import io.redismq.SendException;
import io.redismq.SendException.Reason;
import io.redismq.SendResult;
import io.redismq.internal.spi.Outgoing;
import io.redismq.internal.spi.Sink;
import io.redismq.internal.store.Writer;
import org.jspecify.annotations.Nullable;

/** A write in the send buffer. Its deadline is a {@link System#nanoTime()}. */
final class Pending implements Writer.Write {

    // The objects around a body, so that the buffer bounds tiny messages too.
    private static final int OVERHEAD = 256;

    private final Outgoing outgoing;
    private final byte[] body;
    private final Sink.Receipt receipt;
    private final long deadline;
    private boolean expired;

    Pending(Outgoing outgoing, byte[] body, Sink.Receipt receipt, long deadline) {
        this.outgoing = outgoing;
        this.body = body;
        this.receipt = receipt;
        this.deadline = deadline;
    }

    @Override
    public Outgoing outgoing() {
        return outgoing;
    }

    @Override
    public byte[] body() {
        return body;
    }

    long deadline() {
        return deadline;
    }

    boolean isAwaited() {
        return receipt.isAwaited();
    }

    /** Notes, under the group commit's lock, that the caller was told of a timeout while the write was in flight. */
    void expire() {
        expired = true;
    }

    boolean isExpired() {
        return expired;
    }

    int weight() {
        return body.length + OVERHEAD;
    }

    void done(SendResult result) {
        receipt.done(result);
    }

    void refuse(Reason reason, String why) {
        fail(failure(reason, why, null));
    }

    void fail(SendException failure) {
        receipt.failed(failure);
    }

    SendException failure(Reason reason, String why, @Nullable Throwable cause) {
        String verdict = reason == Reason.UNKNOWN ? " may or may not have been stored: " : " was refused: ";
        return new SendException(reason, "A write to " + outgoing.queue() + verdict + why, cause);
    }
}
