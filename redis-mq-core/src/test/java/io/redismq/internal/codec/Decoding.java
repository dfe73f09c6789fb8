package io.redismq.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redismq.MessageDecodingException;
import io.redismq.internal.spi.Envelope;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.Map;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.springframework.core.ResolvableType;
import tools.jackson.databind.json.JsonMapper;

/** What the codec's tests share. Their bad input holds the word "secret", which no error may repeat. */
final class Decoding {

    static final Payloads PAYLOADS = new Payloads(JsonMapper.shared(), null);

    private Decoding() {}

    static Object decode(Type type, Envelope envelope) {
        return PAYLOADS.decoder(type, null).apply(envelope);
    }

    static Envelope body(String text) {
        return Envelope.of(text.getBytes(UTF_8));
    }

    static Envelope entry(Object... namesAndValues) {
        Map<String, byte[]> fields = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            Object value = namesAndValues[i + 1];
            fields.put(
                    (String) namesAndValues[i], value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value);
        }
        return Envelope.of(fields);
    }

    static Type generic(Class<?> type, Class<?>... arguments) {
        return ResolvableType.forClassWithGenerics(type, arguments).getType();
    }

    static AbstractThrowableAssert<?, ?> assertRefused(Type type, Envelope envelope) {
        return assertRefused(() -> decode(type, envelope));
    }

    static AbstractThrowableAssert<?, ?> assertRefused(ThrowingCallable decoding) {
        return assertThatThrownBy(decoding)
                .isInstanceOf(MessageDecodingException.class)
                .hasNoCause()
                .hasMessageNotContaining("secret");
    }
}
