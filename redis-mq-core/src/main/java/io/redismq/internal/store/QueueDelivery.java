package io.redismq.internal.store;

import io.redismq.DeadLetter;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Envelope;
import io.redismq.internal.spi.Micros;
import io.redismq.internal.spi.Outcome;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One member of a {@link QueueLease}. */
final class QueueDelivery extends Delivery {

    private final QueueLease lease;
    private final int index;
    private final @Nullable String field;
    private final StoredRecord stored;
    private @Nullable Envelope envelope;

    /** @param field where the record is parked; null for a fresh message */
    QueueDelivery(QueueLease lease, int index, @Nullable String field, StoredRecord stored) {
        this.lease = lease;
        this.index = index;
        this.field = field;
        this.stored = stored;
    }

    @Override
    public QueueLease lease() {
        return lease;
    }

    @Override
    public String id() {
        String sendersId = lenientEnvelope().id();
        return sendersId != null ? sendersId : ownId();
    }

    @Override
    public Envelope envelope() {
        Envelope opened = envelope;
        if (opened == null) {
            opened = stored.open(lease.queue().kind());
            envelope = opened;
        }
        return opened;
    }

    @Override
    public int size() {
        return stored.body().length;
    }

    @Override
    public int failures() {
        return stored.failures();
    }

    @Override
    public int crashes() {
        return stored.crashes();
    }

    @Override
    public Duration age() {
        Envelope opened = lenientEnvelope();
        long sent = opened.sentAt() != null ? Micros.of(opened.sentAt()) : stored.born();
        // A redrive sets the record's due time, so that the age starts anew.
        long due = Math.max(stored.due(), opened.dueAt() != null ? Micros.of(opened.dueAt()) : 0);
        return Micros.toDuration(lease.now() - Math.max(sent, due));
    }

    @Override
    public DeadLetter asDeadLetter(Outcome.Dead outcome) {
        return afterRun(1).asDeadLetter(place(), lease.queue(), outcome.cause(), outcome.stackTrace(), lease.now());
    }

    int index() {
        return index;
    }

    /** Where the record is parked, or will be. A reclaim names it the same way. */
    String field() {
        return field != null ? field : place();
    }

    StoredRecord stored() {
        return stored;
    }

    StoredRecord afterRun(int spentAttempts) {
        return stored.afterRun(spentAttempts, ownId());
    }

    private String ownId() {
        return stored.id().isEmpty() ? field() : stored.id();
    }

    private String place() {
        return lease.token() + ':' + index;
    }

    private Envelope lenientEnvelope() {
        Envelope opened = envelope;
        return opened != null ? opened : stored.openLeniently(lease.queue().kind());
    }
}
