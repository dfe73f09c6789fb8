package io.redismq.spring.properties;

import static java.util.stream.Collectors.joining;

import io.redismq.MqConfigurationException;
import io.redismq.QueueName.Kind;
import io.redismq.spring.properties.ListenerLayers.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a listener reads. Five properties can say so, and together its layers must name exactly one kind. */
record ListenerSource(Kind kind, List<String> keys) {

    static ListenerSource of(String id, List<ListenerProperties> specific, ListenerProperties defaults) {
        List<ListenerSource> found = sources(specific);
        if (found.isEmpty()) {
            found = sources(List.of(defaults));
        }
        if (found.size() == 1) {
            return found.get(0);
        }
        String properties = RedisMqProperties.PREFIX + ".listeners." + id;
        if (found.isEmpty()) {
            throw new MqConfigurationException(
                    "Listener '" + id + "' has no source.",
                    "Set " + properties + ".list, .stream or .tasks, or switch it off with " + properties
                            + ".enabled=false.");
        }
        throw new MqConfigurationException(
                "Listener '" + id + "' has more than one source: "
                        + found.stream().map(ListenerSource::describe).collect(joining(" and "))
                        + ".",
                "Keep one of list, lists, stream, streams and tasks, in " + properties
                        + " and the annotation together.");
    }

    private String describe() {
        return RelaxedNames.uniform(kind.name()) + " " + keys;
    }

    private static List<ListenerSource> sources(List<ListenerProperties> layers) {
        return Stream.of(
                        sources(layers, Kind.LIST, ListenerProperties::list, ListenerProperties::lists),
                        sources(layers, Kind.STREAM, ListenerProperties::stream, ListenerProperties::streams),
                        sources(layers, Kind.TASKS, ListenerProperties::tasks, layer -> null))
                .flatMap(List::stream)
                .toList();
    }

    /** The sources of one kind, from the first layer that speaks of that kind. */
    private static List<ListenerSource> sources(
            List<ListenerProperties> layers, Kind kind, Setting<String> one, Setting<List<String>> several) {
        List<ListenerSource> found = new ArrayList<>();
        for (ListenerProperties layer : layers) {
            String key = Values.text(one.of(layer));
            List<String> keys = several.of(layer);
            if (key != null) {
                found.add(new ListenerSource(kind, List.of(key)));
            }
            if (keys != null && !keys.isEmpty()) {
                found.add(new ListenerSource(kind, Values.texts(keys)));
            }
            if (one.of(layer) != null || keys != null) {
                break;
            }
        }
        return found;
    }
}
