package io.redismq.internal.feature.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.redismq.QueueName;
import io.redismq.SendException;
import io.redismq.internal.spi.Envelope;
import io.redismq.internal.spi.Micros;
import io.redismq.internal.spi.Outgoing;
import io.redismq.internal.store.Wire;
import org.jspecify.annotations.Nullable;

/**
 * One write as the outbox table holds it.
 *
 * @param destination a hash of the queue, so that no collation can mistake one key for another
 * @param lane a hash of what must stay in order: the queue with the message key or task id
 * @param body the envelope; null in a row that was read without it
 */
record Row(
        int format,
        long destination,
        long lane,
        String kind,
        String queue,
        String verb,
        @Nullable Long delayMicros,
        @Nullable Long dueAtMicros,
        byte @Nullable [] body) {
    static final int FORMAT = 1;

    /** The write must have an id. One without a message key is alone in its lane. */
    static Row of(Outgoing outgoing) {
        Envelope envelope = outgoing.envelope();
        QueueName queue = outgoing.queue();
        long destination = hash(queue.kind().name() + ":" + queue.key());
        String order = envelope.messageKey() != null ? ":key:" + envelope.messageKey() : ":id:" + envelope.id();
        return new Row(
                FORMAT,
                destination,
                hash(destination + order),
                queue.kind().name(),
                queue.key(),
                outgoing.verb().name(),
                outgoing.delay() == null ? null : Micros.of(outgoing.delay()),
                outgoing.dueAt() == null ? null : Micros.of(outgoing.dueAt()),
                Wire.toEntry(envelope, false));
    }

    /** @throws SendException if this release cannot read the row */
    Outgoing toOutgoing(byte[] stored) {
        if (format != FORMAT) {
            throw unreadable("has format " + format + ", and this release reads format " + FORMAT, null);
        }
        try {
            return new Outgoing(
                    new QueueName(QueueName.Kind.valueOf(kind), queue, null),
                    Outgoing.Verb.valueOf(verb),
                    Wire.fromEntry(stored),
                    delayMicros == null ? null : Micros.toDuration(delayMicros),
                    dueAtMicros == null ? null : Micros.toInstant(dueAtMicros),
                    false);
        } catch (RuntimeException broken) {
            throw unreadable("is damaged", broken);
        }
    }

    private static SendException unreadable(String why, @Nullable Throwable cause) {
        return new SendException(SendException.Reason.BAD_MESSAGE, "The row " + why, cause);
    }

    private static long hash(String text) {
        return Hashing.farmHashFingerprint64().hashString(text, UTF_8).asLong();
    }
}
