package io.redismq.internal.codec;

import com.google.common.primitives.Ints;
import io.redismq.MessageDecodingException;
import io.redismq.internal.codec.FieldNames.Path;
import java.util.function.Function;
import org.springframework.beans.BeanUtils;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Unfolds the first step of flattened fields into the JSON that one type expects. Its members unfold the rest. */
@FunctionalInterface
interface Shape {

    JsonNode unfold(JsonNode fields, DeserializationContext context);

    /** {@code [0]} and {@code [1].name} become an array, which is never longer than the fields are many. */
    static Shape sequence() {
        return (fields, context) -> {
            ObjectNode members = group(fields, Path::of, context);
            ArrayNode array = context.getNodeFactory().arrayNode(members.size());
            for (int index = 0; index < members.size(); index++) {
                JsonNode member = members.get(Integer.toString(index));
                if (member == null) {
                    boolean numbered = members.propertyNames().stream().allMatch(name -> Ints.tryParse(name) != null);
                    throw new MessageDecodingException(
                            numbered
                                    ? "the list has no index " + index + "; indexes must run from 0 without a gap"
                                    : "a list needs fields that end in an index, such as tags.[0]");
                }
                array.add(member);
            }
            return array;
        };
    }

    /** A dot is part of the key where the values have no members of their own. */
    static Shape map(JavaType values) {
        boolean flat = values.isJavaLangObject()
                || values.isTypeOrSubTypeOf(JsonNode.class)
                || values.hasRawClass(byte[].class)
                || BeanUtils.isSimpleValueType(values.getRawClass());
        return (fields, context) ->
                group(fields, name -> flat && !name.startsWith("[") ? new Path(name, "") : Path.of(name), context);
    }

    static ObjectNode group(JsonNode fields, Function<String, Path> paths, DeserializationContext context) {
        ObjectNode members = context.getNodeFactory().objectNode();
        fields.forEachEntry((name, value) -> {
            if (!add(members, paths.apply(name), value)) {
                throw new MessageDecodingException("two fields give a value for the same member");
            }
        });
        return members;
    }

    /** Returns false if another field has already given this member a value. */
    static boolean add(ObjectNode members, Path path, JsonNode value) {
        if (path.rest().isEmpty()) {
            return members.putIfAbsent(path.head(), value) == null;
        }
        JsonNode member = members.has(path.head()) ? members.get(path.head()) : members.putObject(path.head());
        return member instanceof ObjectNode nested && nested.putIfAbsent(path.rest(), value) == null;
    }
}
