package io.redismq.internal.send;

import io.redismq.internal.spi.Outgoing;
import io.redismq.internal.spi.Sink;
import java.util.List;

/** Bulk calls for writes that are encoded already. */
public final class Bulk {
    private final Submitter submitter;

    public Bulk(Sink sink) {
        submitter = new Submitter(sink, new Callbacks(Runnable::run));
    }

    /** @throws BulkSendException if any write failed; the others went through */
    public void writeAll(List<Outgoing> writes) {
        submitter.awaitAll(writes, write -> write);
    }
}
