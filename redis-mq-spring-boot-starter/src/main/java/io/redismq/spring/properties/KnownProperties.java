package io.redismq.spring.properties;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.core.ResolvableType;

/** Every property of the library, read from the records that they bind to. Any other name fails the start. */
final class KnownProperties {

    private static final String ANY_KEY = "*";

    /**
     * A property, or a group of them.
     *
     * @param path the dashed elements of its name, with a star for a map's key
     */
    record Known(List<String> path, Class<?> type) {

        boolean isGroup() {
            return type == Map.class || (type.getName().startsWith("io.redismq.") && !type.isEnum());
        }

        boolean isList() {
            return Collection.class.isAssignableFrom(type);
        }

        boolean isInMap() {
            return path.contains(ANY_KEY);
        }

        String name() {
            return String.join(".", path);
        }

        private boolean matches(List<String> written) {
            boolean indexed = isList() && written.size() == path.size() + 1 && isIndex(written.get(path.size()));
            return (indexed || written.size() == path.size())
                    && IntStream.range(0, path.size())
                            .allMatch(
                                    i -> path.get(i).equals(ANY_KEY) || RelaxedNames.same(path.get(i), written.get(i)));
        }

        /** Its name with each key that the written name may mean, since dots and underscores cut a key in pieces. */
        private Stream<String> namesLike(List<String> written) {
            int key = path.indexOf(ANY_KEY);
            return key < 0
                    ? Stream.of(name())
                    : IntStream.range(key + 1, written.size())
                            .mapToObj(end -> name().replace(ANY_KEY, String.join("-", written.subList(key, end))));
        }
    }

    private final List<Known> all = new ArrayList<>();

    KnownProperties() {
        add(RedisMqProperties.PREFIX, ResolvableType.forClass(RedisMqProperties.class));
    }

    private void add(String name, ResolvableType type) {
        Known known = new Known(List.of(name.split("\\.")), type.toClass());
        all.add(known);
        if (known.type() == Map.class) {
            add(name + "." + ANY_KEY, type.getGeneric(1));
        } else if (known.isGroup()) {
            for (Field field : known.type().getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    add(
                            name + "." + DataObjectPropertyName.toDashedForm(field.getName()),
                            ResolvableType.forField(field));
                }
            }
        }
    }

    Optional<Known> find(List<String> written) {
        return all.stream().filter(known -> known.matches(written)).findFirst();
    }

    Stream<Known> properties() {
        return all.stream().filter(known -> !known.isGroup());
    }

    /** The property that is spelt nearly like this name. */
    Optional<String> closest(List<String> written) {
        boolean indexed = isIndex(written.get(written.size() - 1));
        return RelaxedNames.closest(
                String.join("", written),
                properties().filter(known -> !indexed || known.isList()).flatMap(known -> known.namesLike(written)));
    }

    /** The properties that end like this name, which may just be indented wrongly. */
    List<String> endingLike(List<String> written) {
        String last = written.get(written.size() - 1);
        List<Known> alike = properties()
                .filter(known -> RelaxedNames.same(known.path().get(known.path().size() - 1), last))
                .toList();
        List<String> inSection = alike.stream()
                .filter(known -> RelaxedNames.same(known.path().get(1), written.get(1)))
                .flatMap(known -> known.namesLike(written).limit(1))
                .toList();
        return inSection.isEmpty()
                ? alike.stream()
                        .map(known -> known.name().replace(ANY_KEY, "<name>"))
                        .toList()
                : inSection;
    }

    /** The names in the innermost group that this name is in. */
    List<String> beside(List<String> written) {
        for (int depth = written.size() - 1; depth > 0; depth--) {
            int size = depth;
            List<String> group = find(written.subList(0, size)).map(Known::path).orElse(null);
            List<String> names = all.stream()
                    .map(Known::path)
                    .filter(path ->
                            path.size() == size + 1 && path.subList(0, size).equals(group))
                    .map(path -> path.get(size).replace(ANY_KEY, "<name>.<setting>"))
                    .toList();
            if (!names.isEmpty()) {
                return names;
            }
        }
        return List.of();
    }

    private static boolean isIndex(String element) {
        return element.matches("\\d+");
    }
}
