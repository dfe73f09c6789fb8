package io.redismq.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import io.redismq.DeadLetter;
import io.redismq.MessageDecodingException;
import io.redismq.QueueName;
import io.redismq.internal.spi.Envelope;
import io.redismq.internal.spi.Micros;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A message outside its list or stream: scheduled, in a lane or dead. Times are microseconds by Redis's clock.
 *
 * @param started whether a handler may have run it
 * @param born when it was first fetched or, for a task, scheduled
 * @param due when a task fell due, or a message was redriven; otherwise 0
 * @param id its id; empty if that is the field it is stored under
 * @param key its lane on an ordered queue; empty if none
 * @param body the list element, or the packed fields of the stream entry
 */
public record StoredRecord(
        boolean started, long born, long due, int failures, int crashes, String id, String key, byte[] body) {

    private static final byte VERSION = 1;
    private static final int FIXED_SIZE = 34;

    public static StoredRecord read(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes).position(1);
        return new StoredRecord(
                in.get() != 0,
                (long) in.getDouble(),
                (long) in.getDouble(),
                in.getInt(),
                in.getInt(),
                text(in),
                text(in),
                Arrays.copyOfRange(bytes, in.position(), bytes.length));
    }

    public byte[] toBytes() {
        byte[] idBytes = id.getBytes(UTF_8);
        byte[] keyBytes = key.getBytes(UTF_8);
        return ByteBuffer.allocate(FIXED_SIZE + idBytes.length + keyBytes.length + body.length)
                .put(VERSION)
                .put((byte) (started ? 1 : 0))
                .putDouble((double) born)
                .putDouble((double) due)
                .putInt(failures)
                .putInt(crashes)
                .putInt(idBytes.length)
                .put(idBytes)
                .putInt(keyBytes.length)
                .put(keyBytes)
                .put(body)
                .array();
    }

    /** The sender's view of the message, with what the record adds to it. */
    public Envelope open(QueueName.Kind kind) {
        Envelope sent = kind == QueueName.Kind.STREAM ? Wire.fromEntry(body) : Wire.fromElement(body);
        if (kind == QueueName.Kind.LIST && key.isEmpty()) {
            return sent;
        }
        Instant sentAt = switch (kind) {
            case LIST -> sent.sentAt();
            case STREAM -> sent.sentAt() != null ? sent.sentAt() : entryTime();
            case TASKS -> Micros.toInstant(born);
        };
        return new Envelope(
                sent.id(),
                key.isEmpty() ? sent.messageKey() : key,
                sent.headers(),
                sentAt,
                kind == QueueName.Kind.TASKS ? Micros.toInstant(due) : sent.dueAt(),
                sent.payload(),
                sent.fields());
    }

    /** As {@link #open}, but a broken envelope is taken for a payload, so that it can be named and shown. */
    public Envelope openLeniently(QueueName.Kind kind) {
        try {
            return open(kind);
        } catch (MessageDecodingException broken) {
            return Envelope.of(body);
        }
    }

    /** The record of a dead letter always has an id of its own. */
    public DeadLetter asDeadLetter(String letterId, QueueName queue, String cause, String stackTrace, long diedAt) {
        Envelope envelope = openLeniently(queue.kind());
        return new DeadLetter(
                letterId,
                queue,
                Objects.requireNonNullElse(envelope.id(), id),
                envelope.messageKey(),
                envelope.headers(),
                Objects.requireNonNullElse(envelope.payload(), new byte[0]),
                envelope.fields(),
                cause,
                stackTrace,
                failures,
                Micros.toInstant(diedAt));
    }

    /** After a run that ended without killing the process. */
    StoredRecord afterRun(int spentAttempts, String id) {
        return new StoredRecord(true, born, due, failures + spentAttempts, 0, id, key, body);
    }

    StoredRecord inLane(String key) {
        return new StoredRecord(started, born, due, failures, crashes, id, key, body);
    }

    /** What tells a task from a later one with the same id. */
    byte[] generation() {
        return Longs.toByteArray(Double.doubleToLongBits((double) born));
    }

    private @Nullable Instant entryTime() {
        int dash = id.indexOf('-');
        // An id chosen by the producer may be no time at all.
        return dash > 0 && dash <= 15 ? Instant.ofEpochMilli(Long.parseLong(id, 0, dash, 10)) : null;
    }

    private static String text(ByteBuffer in) {
        byte[] bytes = new byte[in.getInt()];
        in.get(bytes);
        return bytes.length == 0 ? "" : new String(bytes, UTF_8);
    }
}
