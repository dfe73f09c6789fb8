package io.redismq.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redismq.MessageCodec;
import io.redismq.MessageDecodingException;
import io.redismq.internal.spi.Envelope;
import java.lang.reflect.Type;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/** Turns payloads into envelopes, and envelopes into the type that a listener declares. */
public final class Payloads {

    // A script passes the fields to XADD on Lua's stack, which is small.
    private static final int MAX_PLAIN_FIELDS = 500;

    private final JsonMapper mapper;
    private final @Nullable MessageCodec custom;
    private final FieldBinder binder;

    public Payloads(JsonMapper mapper, @Nullable MessageCodec custom) {
        this.mapper = MessageMapper.from(mapper);
        this.custom = custom;
        this.binder = new FieldBinder(this.mapper);
    }

    public Envelope encode(Object payload, boolean asStreamEntry) {
        if (payload instanceof String text) {
            return Envelope.of(text.getBytes(UTF_8));
        }
        if (payload instanceof byte[] bytes) {
            // The caller may reuse its buffer while the write still waits.
            return Envelope.of(bytes.clone());
        }
        if (asStreamEntry && payload instanceof Map<?, ?> map && fitsPlainFields(map)) {
            Map<String, byte[]> fields = new LinkedHashMap<>();
            map.forEach((name, value) -> fields.put((String) name, ((String) value).getBytes(UTF_8)));
            return Envelope.of(fields);
        }
        return Envelope.of(custom == null ? mapper.writeValueAsBytes(payload) : custom.encode(payload));
    }

    /**
     * Makes one listener's decoder, which throws only {@link MessageDecodingException}.
     *
     * @param payloadField the field that holds the body of another program's stream entries
     */
    public Function<Envelope, Object> decoder(Type type, @Nullable String payloadField) {
        JavaType target = mapper.constructType(type);
        Function<byte[], Object> fromBody = bodyDecoder(type, target);
        Function<Map<String, byte[]>, Object> fromFields = payloadField == null
                ? binder.decoder(target, fromBody)
                : fields -> fromBody.apply(FieldNames.body(fields, payloadField));
        return envelope -> {
            byte[] body = envelope.payload();
            try {
                return body == null ? fromFields.apply(envelope.fields()) : fromBody.apply(body);
            } catch (RuntimeException | StackOverflowError e) {
                throw Faults.explain(e, target);
            }
        };
    }

    // User code gets a copy of the bytes, since the original is kept for retries.
    private Function<byte[], Object> bodyDecoder(Type type, JavaType target) {
        if (target.hasRawClass(String.class)) {
            return Utf8Text::decode;
        }
        if (target.hasRawClass(byte[].class)) {
            return byte[]::clone;
        }
        MessageCodec codec = custom;
        if (codec != null) {
            return body -> present(codec.decode(body.clone(), type), "the MessageCodec returned null");
        }
        ObjectReader reader = mapper.readerFor(target);
        return body -> {
            try {
                return present(reader.readValue(body), "the JSON is null");
            } catch (RuntimeException e) {
                Faults.requireText(body);
                throw e;
            }
        };
    }

    static Object present(@Nullable Object value, String otherwise) {
        if (value == null) {
            throw new MessageDecodingException(otherwise);
        }
        return value;
    }

    private static boolean fitsPlainFields(Map<?, ?> map) {
        if (map.isEmpty() || map.size() > MAX_PLAIN_FIELDS) {
            return false;
        }
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            if (!(entry.getKey() instanceof String name
                    && !name.startsWith("mq:")
                    && entry.getValue() instanceof String)) {
                return false;
            }
        }
        return true;
    }
}
