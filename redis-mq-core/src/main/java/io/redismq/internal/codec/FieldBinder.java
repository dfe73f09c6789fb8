package io.redismq.internal.codec;

import io.redismq.MessageDecodingException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Binds the plain fields of a stream entry to a listener's type. */
final class FieldBinder {

    // Bounds the depth of a flattened path, and so the work of unfolding it.
    private static final int MAX_NAME_LENGTH = 1024;
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final JsonMapper json;
    private final JsonMapper unfolding;

    FieldBinder(JsonMapper json) {
        this.json = json;
        this.unfolding = json.rebuild()
                .enable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
                .disable(DeserializationFeature.UNWRAP_ROOT_VALUE)
                .addModule(new SimpleModule(FieldBinder.class.getName())
                        .setDeserializerModifier(new FieldDeserializer.Installer(json)))
                .build();
    }

    Function<Map<String, byte[]>, Object> decoder(JavaType type, Function<byte[], Object> fromBody) {
        if (type.hasRawClass(String.class) || type.hasRawClass(byte[].class)) {
            return fields -> {
                byte[] value = simpleValue(fields);
                return fromBody.apply(value != null ? value : json.writeValueAsBytes(texts(fields)));
            };
        }
        if (type.isJavaLangObject()
                || type.equals(json.getTypeFactory().constructMapType(Map.class, String.class, String.class))) {
            return FieldBinder::texts;
        }
        ObjectReader reader = unfolding.readerFor(type).withAttribute(BeanShape.ROOT, type.getRawClass());
        Function<Map<String, byte[]>, JsonNode> tree =
                BeanUtils.isSimpleValueType(type.getRawClass()) ? FieldBinder::scalar : FieldBinder::object;
        return fields -> Payloads.present(reader.readValue(tree.apply(fields)), "the entry's value is empty");
    }

    /** Spring Data Redis writes a string or a number as one field, named {@code payload} or {@code _raw}. */
    private static byte @Nullable [] simpleValue(Map<String, byte[]> fields) {
        if (fields.size() != (fields.containsKey("_class") ? 2 : 1)) {
            return null;
        }
        byte[] payload = fields.get("payload");
        return payload != null ? payload : fields.get("_raw");
    }

    private static Map<String, String> texts(Map<String, byte[]> fields) {
        return convert(fields, Utf8Text::decode);
    }

    private static JsonNode scalar(Map<String, byte[]> fields) {
        byte[] value = simpleValue(fields);
        if (value == null) {
            throw new MessageDecodingException(
                    "the entry has named fields, not one value. Set payload-field, or listen for a record or a Map");
        }
        return leaf(value);
    }

    private static ObjectNode object(Map<String, byte[]> fields) {
        if (fields.keySet().stream().anyMatch(name -> name.length() > MAX_NAME_LENGTH)) {
            throw new MessageDecodingException("a field's name is longer than " + MAX_NAME_LENGTH + " characters");
        }
        return new ObjectNode(NODES, convert(fields, FieldBinder::leaf));
    }

    // Only the target type can tell whether odd bytes are a fault, so they stay bytes until it is known.
    private static JsonNode leaf(byte[] value) {
        return Utf8Text.isPlain(value) ? NODES.stringNode(Utf8Text.decode(value)) : NODES.binaryNode(value);
    }

    private static <V> Map<String, V> convert(Map<String, byte[]> fields, Function<byte[], V> converter) {
        Map<String, V> converted = new LinkedHashMap<>();
        fields.forEach((written, value) -> {
            String name = Utf8Text.withoutMark(written);
            if (!FieldNames.isTypeHint(name) && converted.put(name, converter.apply(value)) != null) {
                throw new MessageDecodingException("two fields have the same name, but for a byte order mark");
            }
        });
        return converted;
    }
}
