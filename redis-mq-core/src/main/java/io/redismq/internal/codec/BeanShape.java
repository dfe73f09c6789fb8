package io.redismq.internal.codec;

import io.redismq.MessageDecodingException;
import io.redismq.internal.codec.FieldNames.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyName;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.node.ObjectNode;

/** Matches fields to the properties of a record or bean, however their names are spelt. */
final class BeanShape implements Shape {

    /** The reader's attribute that holds the listener's own class. */
    static final Object ROOT = new Object();

    private final Class<?> type;
    private final boolean takesAnyField;
    private final Set<String> properties = new HashSet<>();
    private final Map<String, Set<String>> byRelaxedName = new HashMap<>();

    BeanShape(BeanDescription bean, DeserializationConfig config) {
        this.type = bean.getBeanClass();
        boolean open = bean.findAnySetterAccessor() != null;
        var annotations = config.getAnnotationIntrospector();
        for (BeanPropertyDefinition property : bean.findProperties()) {
            String name = property.getName();
            properties.add(name);
            know(name, name);
            // Spring Data Redis writes the Java name, whatever Jackson calls the property.
            know(property.getInternalName(), name);
            var member = property.getPrimaryMember();
            if (member != null) {
                open |= annotations.findUnwrappingNameTransformer(config, member) != null;
                var aliases = annotations.findPropertyAliases(config, member);
                if (aliases != null) {
                    aliases.stream().map(PropertyName::getSimpleName).forEach(alias -> know(alias, name));
                }
            }
        }
        this.takesAnyField = open || properties.isEmpty();
    }

    private void know(String spelling, String property) {
        byRelaxedName
                .computeIfAbsent(FieldNames.relaxed(spelling), key -> new HashSet<>())
                .add(property);
    }

    @Override
    public JsonNode unfold(JsonNode fields, DeserializationContext context) {
        ObjectNode members = context.getNodeFactory().objectNode();
        boolean matched = takesAnyField;
        for (Map.Entry<String, JsonNode> field : fields.properties()) {
            Path path = locate(field.getKey());
            if (path == null) {
                members.set(field.getKey(), field.getValue());
            } else if (Shape.add(members, path, field.getValue())) {
                matched = true;
            } else {
                throw new MessageDecodingException("two fields both mean the property '" + path.head() + "'");
            }
        }
        // An object of nothing but nulls would hide that the entry was not understood.
        if (!matched && !fields.isEmpty() && type.equals(context.getAttribute(ROOT))) {
            throw new MessageDecodingException("no field of the entry matches a property."
                    + " If one field holds a JSON body, name it in payload-field");
        }
        return members;
    }

    private @Nullable Path locate(String field) {
        String whole = property(field);
        if (whole != null) {
            return new Path(whole, "");
        }
        Path path = Path.of(field);
        String head = path.rest().isEmpty() ? null : property(path.head());
        return head == null ? null : new Path(head, path.rest());
    }

    private @Nullable String property(String name) {
        if (properties.contains(name)) {
            return name;
        }
        Set<String> candidates = byRelaxedName.getOrDefault(FieldNames.relaxed(name), Set.of());
        if (candidates.size() > 1) {
            throw new MessageDecodingException(
                    "a field could mean any of the properties " + candidates + ". Spell it as one of them");
        }
        return candidates.isEmpty() ? null : candidates.iterator().next();
    }
}
