package io.redismq.internal.codec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import io.redismq.MessageDecodingException;
import java.util.Map;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DatabindContext;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.PolymorphicTypeValidator;
import tools.jackson.databind.module.SimpleModule;

/** The application's mapper, changed so that producers may add fields and data never names a class to load. */
final class MessageMapper {

    private MessageMapper() {}

    static JsonMapper from(JsonMapper application) {
        var typeHint = JsonIgnoreProperties.Value.forIgnoredProperties("@class").withAllowGetters();
        return application
                .rebuild()
                .deactivateDefaultTyping()
                .polymorphicTypeValidator(new NoNamedSubtypes())
                .addModule(new SimpleModule(MessageMapper.class.getName())
                        .addDeserializer(Class.class, new NoNamedClass<>())
                        .addDeserializer(JavaType.class, new NoNamedClass<>())
                        .addKeyDeserializer(Class.class, new NoNamedKey()))
                .addHandler(new SpacedTimestamps())
                .withConfigOverride(Map.class, override -> override.setIgnorals(typeHint))
                .disable(
                        DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                        DeserializationFeature.FAIL_ON_IGNORED_PROPERTIES)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .build();
    }

    private static MessageDecodingException refusal() {
        return new MessageDecodingException("the type asks the data to name a class, which is never loaded."
                + " Use @JsonTypeInfo(use = NAME) with @JsonSubTypes, and no property of type Class");
    }

    private static final class NoNamedSubtypes extends PolymorphicTypeValidator.Base {
        private static final long serialVersionUID = 1L;

        @Override
        public Validity validateSubClassName(DatabindContext context, JavaType baseType, String subClassName) {
            throw refusal();
        }
    }

    private static final class NoNamedClass<T> extends ValueDeserializer<T> {
        @Override
        public T deserialize(JsonParser parser, DeserializationContext context) {
            throw refusal();
        }
    }

    private static final class NoNamedKey extends KeyDeserializer {
        @Override
        public Object deserializeKey(String key, DeserializationContext context) {
            throw refusal();
        }
    }
}
