package io.redismq.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.redismq.MessageDecodingException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;

/** Strict UTF-8, without a leading byte order mark. */
final class Utf8Text {

    private Utf8Text() {}

    static String decode(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        // Bad bytes always leave a replacement character, and looking for one is free in Latin-1 text.
        if (text.indexOf('\uFFFD') >= 0 && !Utf8.isWellFormed(bytes)) {
            throw new MessageDecodingException(whyNot(bytes));
        }
        return withoutMark(text);
    }

    static String withoutMark(String text) {
        return !text.isEmpty() && text.charAt(0) == '\uFEFF' ? text.substring(1) : text;
    }

    /** True if decoding and encoding again would give the same bytes. */
    static boolean isPlain(byte[] bytes) {
        return Utf8.isWellFormed(bytes) && !startsWith(bytes, 0xEF, 0xBB);
    }

    private static String whyNot(byte[] bytes) {
        if (startsWith(bytes, 0xAC, 0xED)) {
            return "the bytes are a JDK-serialized object, which is what an unconfigured RedisTemplate writes."
                    + " Send with RedisMqTemplate or StringRedisTemplate, or give the RedisTemplate a JSON serializer";
        }
        if (startsWith(bytes, 0xFF, 0xFE) || startsWith(bytes, 0xFE, 0xFF)) {
            return "the bytes are UTF-16, not UTF-8. Send UTF-8, or listen for byte[]";
        }
        ByteBuffer input = ByteBuffer.wrap(bytes);
        UTF_8.newDecoder().decode(input, CharBuffer.allocate(bytes.length), true);
        return "invalid UTF-8 at byte " + input.position() + ". Send UTF-8, or listen for byte[]";
    }

    private static boolean startsWith(byte[] bytes, int first, int second) {
        return bytes.length >= 2 && bytes[0] == (byte) first && bytes[1] == (byte) second;
    }
}
