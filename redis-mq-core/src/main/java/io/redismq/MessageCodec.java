package io.redismq;

import java.lang.reflect.Type;

/** Turns payloads into bytes and back. {@code String} and {@code byte[]} payloads never pass through it. */
public interface MessageCodec {

    byte[] encode(Object payload);

    /**
     * Any exception makes the message a dead letter at once.
     *
     * @param type the listener's declared type, which may be generic
     */
    Object decode(byte[] bytes, Type type);
}
