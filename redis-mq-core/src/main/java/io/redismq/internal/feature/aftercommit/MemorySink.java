package io.redismq.internal.feature.aftercommit;

import io.redismq.SendException;
import io.redismq.SendResult;
import io.redismq.internal.send.Bulk;
import io.redismq.internal.spi.Envelope;
import io.redismq.internal.spi.Outgoing;
import io.redismq.internal.spi.Sink;
import io.redismq.internal.spi.Synchronizations;
import java.util.function.Consumer;

/** Keeps writes in memory, with the transaction that made them. */
public final class MemorySink implements Sink {
    private final Consumer<Outgoing> check;
    private final Bulk bulk;

    /** @param check throws a {@link SendException} for a write that could never be sent */
    public MemorySink(Sink direct, Consumer<Outgoing> check) {
        this.check = check;
        this.bulk = new Bulk(direct);
    }

    @Override
    public void write(Outgoing outgoing, Receipt receipt) {
        try {
            check.accept(outgoing);
        } catch (SendException refusal) {
            receipt.failed(refusal);
            return;
        }
        Synchronizations.own(WaitingWrites.class, writes -> writes.goTo(bulk), () -> new WaitingWrites(bulk))
                .add(withOwnPayload(outgoing));
        receipt.done(new SendResult(outgoing.envelope().id(), SendResult.Status.DEFERRED));
    }

    /** The caller may reuse its array once the call has returned. */
    private static Outgoing withOwnPayload(Outgoing outgoing) {
        Envelope envelope = outgoing.envelope();
        byte[] payload = envelope.payload();
        return payload == null
                ? outgoing
                : outgoing.with(
                        Envelope.of(payload.clone()).with(envelope.id(), envelope.messageKey(), envelope.headers()));
    }
}
