package io.redismq.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import io.redismq.MessageDecodingException;
import io.redismq.internal.redis.Packer;
import io.redismq.internal.redis.Unpacker;
import io.redismq.internal.spi.Envelope;
import io.redismq.internal.spi.Micros;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes an envelope as the fields of a stream entry or as a list element, and reads it back. An element with
 * options is {@link #MAGIC}, then the same fields packed, then perhaps the time it fell due.
 */
public final class Wire {

    // No UTF-8 text starts with 0xFF. The last byte is the format version.
    private static final byte[] MAGIC = {(byte) 0xff, 'r', 'e', 'd', 'i', 's', '-', 'm', 'q', 1};
    private static final int VERSION_AT = MAGIC.length - 1;
    private static final String PAYLOAD = "mq:payload";
    private static final String ID = "mq:id";
    private static final String KEY = "mq:key";
    private static final String SENT = "mq:sent";
    private static final String DUE = "mq:due";
    private static final String HEADER = "mq:header:";
    private static final byte[] PAYLOAD_BYTES = PAYLOAD.getBytes(UTF_8);

    private Wire() {}

    /** A delayed element is always wrapped, since Redis adds its due time. */
    public static byte[] toElement(Envelope envelope, boolean delayed) {
        byte[] payload = requireNonNull(envelope.payload());
        if (envelope.isBare() && !delayed && !isWrapped(payload)) {
            return payload;
        }
        return pack(new Packer(payload.length + 128).raw(MAGIC), envelope, true);
    }

    /** The entry id tells when an entry was sent, unless it was delayed. */
    public static byte[] toEntry(Envelope envelope, boolean delayed) {
        byte[] payload = envelope.payload();
        return pack(new Packer(payload == null ? 256 : payload.length + 14), envelope, delayed);
    }

    public static Envelope fromElement(byte[] element) {
        if (!isWrapped(element)) {
            return Envelope.of(element);
        }
        if (element[VERSION_AT] != MAGIC[VERSION_AT]) {
            throw new MessageDecodingException("The element is a redis-mq envelope of format version "
                    + (element[VERSION_AT] & 0xff) + ", and this release reads version 1");
        }
        try {
            return unpack(new Unpacker(element, MAGIC.length));
        } catch (RuntimeException broken) {
            throw new MessageDecodingException("The element starts like a redis-mq envelope, but the rest is broken");
        }
    }

    public static Envelope fromEntry(byte[] fields) {
        return unpack(new Unpacker(fields));
    }

    private static boolean isWrapped(byte[] bytes) {
        return bytes.length >= MAGIC.length
                && bytes[0] == MAGIC[0]
                && Arrays.equals(bytes, 0, VERSION_AT, MAGIC, 0, VERSION_AT);
    }

    private static byte[] pack(Packer out, Envelope envelope, boolean stamped) {
        List<Object> fields = new ArrayList<>();
        if (envelope.payload() != null) {
            Collections.addAll(fields, PAYLOAD_BYTES, envelope.payload());
        }
        envelope.fields().forEach((name, value) -> Collections.addAll(fields, name, value));
        if (envelope.id() != null) {
            Collections.addAll(fields, ID, envelope.id());
        }
        if (envelope.messageKey() != null) {
            Collections.addAll(fields, KEY, envelope.messageKey());
        }
        if (stamped) {
            Collections.addAll(fields, SENT, Long.toString(Micros.of(Instant.now())));
        }
        envelope.headers().forEach((name, value) -> Collections.addAll(fields, HEADER + name, value));
        return out.value(fields).toBytes();
    }

    private static Envelope unpack(Unpacker in) {
        byte[] payload = null;
        String id = null;
        String key = null;
        Instant sentAt = null;
        Instant dueAt = null;
        Map<String, String> headers = Map.of();
        Map<String, byte[]> fields = Map.of();
        for (int left = in.array() / 2; left > 0; left--) {
            String name = in.text();
            switch (name) {
                case PAYLOAD -> payload = in.string();
                case ID -> id = Strings.emptyToNull(in.text());
                case KEY -> key = Strings.emptyToNull(in.text());
                case SENT -> sentAt = time(in.text());
                case DUE -> dueAt = time(in.text());
                default -> {
                    if (name.startsWith(HEADER)) {
                        headers = put(headers, name.substring(HEADER.length()), in.text());
                    } else {
                        fields = put(fields, name, in.string());
                    }
                }
            }
        }
        if (in.hasNext()) {
            dueAt = Micros.toInstant(in.number());
        }
        return new Envelope(id, key, headers, sentAt, dueAt, payload, fields);
    }

    /** Most messages have neither headers nor plain fields, so a map is made only for the first. */
    private static <V> Map<String, V> put(Map<String, V> map, String name, V value) {
        Map<String, V> growable = map.isEmpty() ? new LinkedHashMap<>(4) : map;
        growable.put(name, value);
        return growable;
    }

    private static @Nullable Instant time(String micros) {
        Long value = Longs.tryParse(micros);
        return value == null ? null : Micros.toInstant(value);
    }
}
