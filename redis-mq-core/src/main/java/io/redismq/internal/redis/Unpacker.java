package io.redismq.internal.redis;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/**
 * Reads the MessagePack that {@link Packer} and Redis's Lua write. Bytes of any other shape raise a runtime
 * exception, and never a large allocation.
 */
public final class Unpacker {

    private final byte[] bytes;
    private int position;

    public Unpacker(byte[] bytes) {
        this(bytes, 0);
    }

    public Unpacker(byte[] bytes, int position) {
        this.bytes = bytes;
        this.position = position;
    }

    public boolean hasNext() {
        return position < bytes.length;
    }

    /** Reads an array's header, and returns its size. */
    public int array() {
        int tag = tag();
        return (tag & 0xf0) == 0x90 ? tag & 0x0f : length(tag, 0xdc, 0xdd, 2);
    }

    public byte[] string() {
        int length = stringLength();
        position += length;
        return Arrays.copyOfRange(bytes, position - length, position);
    }

    public String text() {
        int length = stringLength();
        position += length;
        return new String(bytes, position - length, length, UTF_8);
    }

    /** Reads an array of strings, and returns it still packed. */
    public byte[] packedStrings() {
        int start = position;
        for (int left = array(); left > 0; left--) {
            int length = stringLength();
            position += length;
        }
        return Arrays.copyOfRange(bytes, start, position);
    }

    /** Skips a Lua {@code false}, if that is next. */
    public boolean skipFalse() {
        boolean found = bytes[position] == (byte) 0xc2;
        position += found ? 1 : 0;
        return found;
    }

    /** Reads a whole number that is not negative. */
    public long number() {
        int tag = tag();
        checkArgument(tag < 0x80 || (tag >= 0xcc && tag <= 0xcf), "Not a whole number");
        return tag < 0x80 ? tag : unsigned(1 << (tag - 0xcc));
    }

    private int stringLength() {
        int tag = tag();
        return (tag & 0xe0) == 0xa0 ? within(tag & 0x1f) : length(tag, 0xd9, 0xdb, 1);
    }

    private int length(int tag, int firstTag, int lastTag, int firstWidth) {
        checkArgument(tag >= firstTag && tag <= lastTag, "Unexpected type");
        return within(unsigned(firstWidth << (tag - firstTag)));
    }

    private int within(long length) {
        checkArgument(length <= bytes.length - position, "Cut short");
        return (int) length;
    }

    private long unsigned(int width) {
        long value = 0;
        for (int i = 0; i < width; i++) {
            value = value << 8 | tag();
        }
        return value;
    }

    private int tag() {
        return bytes[position++] & 0xff;
    }
}
