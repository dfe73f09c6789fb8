package io.redismq.internal.spi;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message as it travels: its body and what the sender added.
 *
 * @param payload the body; null for a stream entry of plain fields
 * @param fields the plain fields of a stream entry, in their order
 */
public record Envelope(
        @Nullable String id,
        @Nullable String messageKey,
        Map<String, String> headers,
        @Nullable Instant sentAt,
        @Nullable Instant dueAt,
        byte @Nullable [] payload,
        Map<String, byte[]> fields) {

    public static Envelope of(byte[] payload) {
        return new Envelope(null, null, Map.of(), null, null, payload, Map.of());
    }

    public static Envelope of(Map<String, byte[]> fields) {
        return new Envelope(null, null, Map.of(), null, null, null, fields);
    }

    public Envelope with(@Nullable String id, @Nullable String messageKey, Map<String, String> headers) {
        return new Envelope(id, messageKey, headers, sentAt, dueAt, payload, fields);
    }

    /** True if the sender added nothing to the body. */
    public boolean isBare() {
        return id == null && messageKey == null && headers.isEmpty();
    }
}
