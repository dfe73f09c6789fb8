package io.redismq.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;

/** Writes the subset of MessagePack that Redis's Lua reads: binary data goes as strings. */
public final class Packer {

    /** A value that is packed already. */
    public record Packed(byte[] bytes) {}

    private ByteBuffer out;

    public Packer(int expectedSize) {
        out = ByteBuffer.allocate(expectedSize);
    }

    /** Takes booleans, numbers, strings, byte arrays, and lists and maps of these. */
    public Packer value(Object value) {
        if (value instanceof byte[] bytes) {
            string(bytes);
        } else if (value instanceof Packed packed) {
            raw(packed.bytes());
        } else if (value instanceof String text) {
            string(text.getBytes(UTF_8));
        } else if (value instanceof Boolean flag) {
            room(1).put((byte) (flag ? 0xc3 : 0xc2));
        } else if (value instanceof Double number) {
            room(9).put((byte) 0xcb).putDouble(number);
        } else if (value instanceof Number number) {
            room(9).put((byte) 0xd3).putLong(number.longValue());
        } else if (value instanceof Request request) {
            value(request.values());
        } else if (value instanceof Map<?, ?> map) {
            room(5).put((byte) 0xdf).putInt(map.size());
            map.forEach((key, member) -> value(key).value(member));
        } else {
            Collection<?> members = (Collection<?>) value;
            array(members.size());
            members.forEach(this::value);
        }
        return this;
    }

    public Packer array(int size) {
        if (size < 16) {
            room(1).put((byte) (0x90 | size));
        } else {
            room(5).put((byte) 0xdd).putInt(size);
        }
        return this;
    }

    public Packer string(byte[] bytes) {
        room(bytes.length + 5);
        if (bytes.length < 32) {
            out.put((byte) (0xa0 | bytes.length));
        } else if (bytes.length < 256) {
            out.put((byte) 0xd9).put((byte) bytes.length);
        } else {
            out.put((byte) 0xdb).putInt(bytes.length);
        }
        out.put(bytes);
        return this;
    }

    public Packer raw(byte[] bytes) {
        room(bytes.length).put(bytes);
        return this;
    }

    public byte[] toBytes() {
        return out.hasRemaining() ? Arrays.copyOf(out.array(), out.position()) : out.array();
    }

    private ByteBuffer room(int bytes) {
        if (out.remaining() < bytes) {
            int capacity = Math.max(out.capacity() * 2, out.position() + bytes + 256);
            out = ByteBuffer.allocate(capacity).put(out.flip());
        }
        return out;
    }
}
