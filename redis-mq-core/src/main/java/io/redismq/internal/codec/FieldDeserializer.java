package io.redismq.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.TreeTraversingParser;
import tools.jackson.databind.type.ArrayType;
import tools.jackson.databind.type.CollectionType;
import tools.jackson.databind.type.MapType;

/**
 * Stands before each of Jackson's deserializers and turns stream fields, which are flat and all text, into what it
 * expects. Jackson thus stays the judge of types, constructors and annotations.
 */
final class FieldDeserializer extends DelegatingDeserializer {

    private final JsonMapper json;
    private final JavaType type;
    private final @Nullable Shape shape;

    private FieldDeserializer(ValueDeserializer<?> delegate, JsonMapper json, JavaType type, @Nullable Shape shape) {
        super(delegate);
        this.json = json;
        this.type = type;
        this.shape = shape;
    }

    @Override
    protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> delegate) {
        return new FieldDeserializer(delegate, json, type, shape);
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context) {
        if (parser.hasToken(JsonToken.VALUE_EMBEDDED_OBJECT)) {
            byte[] bytes = parser.getBinaryValue();
            return type.hasRawClass(byte[].class) ? bytes.clone() : fromText(Utf8Text.decode(bytes), context);
        }
        if (parser.hasToken(JsonToken.VALUE_STRING)) {
            return fromText(parser.getString(), context);
        }
        if (shape == null || parser.hasToken(JsonToken.START_ARRAY)) {
            return super.deserialize(parser, context);
        }
        return delegate(shape.unfold(context.readValue(parser, JsonNode.class), context), context);
    }

    private Object fromText(String text, DeserializationContext context) {
        if (type.hasRawClass(byte[].class)) {
            return text.getBytes(UTF_8);
        }
        String bare = text.strip();
        if (shape != null && (bare.startsWith("{") || bare.startsWith("["))) {
            return json.readValue(bare, type);
        }
        // Spring Data Redis writes booleans as digits.
        if ((type.hasRawClass(boolean.class) || type.hasRawClass(Boolean.class))
                && (bare.equals("1") || bare.equals("0"))) {
            return bare.equals("1");
        }
        return delegate(context.getNodeFactory().stringNode(text), context);
    }

    private Object delegate(JsonNode node, DeserializationContext context) {
        try (JsonParser parser = new TreeTraversingParser(node, context)) {
            parser.nextToken();
            return super.deserialize(parser, context);
        }
    }

    /** Gives each kind of type its shape. */
    static final class Installer extends ValueDeserializerModifier {
        private static final long serialVersionUID = 1L;

        private final JsonMapper json;

        Installer(JsonMapper json) {
            this.json = json;
        }

        @Override
        public ValueDeserializer<?> modifyDeserializer(
                DeserializationConfig config, BeanDescription.Supplier bean, ValueDeserializer<?> delegate) {
            // Jackson cannot delegate to an application's deserializer that does not name its type.
            if (delegate.handledType() == null) {
                return delegate;
            }
            Shape shape = delegate instanceof BeanDeserializerBase ? new BeanShape(bean.get(), config) : null;
            return new FieldDeserializer(delegate, json, bean.getType(), shape);
        }

        @Override
        public ValueDeserializer<?> modifyEnumDeserializer(
                DeserializationConfig config,
                JavaType type,
                BeanDescription.Supplier bean,
                ValueDeserializer<?> delegate) {
            return new FieldDeserializer(delegate, json, type, null);
        }

        @Override
        public ValueDeserializer<?> modifyArrayDeserializer(
                DeserializationConfig config,
                ArrayType type,
                BeanDescription.Supplier bean,
                ValueDeserializer<?> delegate) {
            return new FieldDeserializer(delegate, json, type, Shape.sequence());
        }

        @Override
        public ValueDeserializer<?> modifyCollectionDeserializer(
                DeserializationConfig config,
                CollectionType type,
                BeanDescription.Supplier bean,
                ValueDeserializer<?> delegate) {
            return new FieldDeserializer(delegate, json, type, Shape.sequence());
        }

        @Override
        public ValueDeserializer<?> modifyMapDeserializer(
                DeserializationConfig config,
                MapType type,
                BeanDescription.Supplier bean,
                ValueDeserializer<?> delegate) {
            return new FieldDeserializer(delegate, json, type, Shape.map(type.getContentType()));
        }
    }
}
