package io.redismq.spring.properties;

import io.redismq.DestinationSettings;
import io.redismq.DestinationSettings.Overflow;
import io.redismq.MqConfigurationException;
import io.redismq.PopFrom;
import io.redismq.QueueName;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.PropertyMapper;

/**
 * What the producers and consumers of one list or stream must agree on.
 *
 * @param list Key of the list.
 * @param stream Key of the stream.
 * @param popFrom End of the list that listeners read. Sends go to the other.
 * @param maxLength How many finished entries the stream keeps.
 * @param maxAge How long the stream keeps finished entries.
 * @param deleteOnAck Whether an entry goes as soon as every group has acknowledged it.
 * @param groups Groups that must miss nothing, though they are not deployed yet.
 * @param capacity Most unfinished messages, per partition. Unbounded if not set.
 * @param overflow What a send past the capacity does.
 * @param partitions How many keys the queue is spread over.
 * @param dedupWindow How long a message id is remembered, so that a repeated send stores nothing.
 * @param trace Whether a trace context alone is worth an envelope on a list.
 */
public record DestinationProperties(
        @Nullable String list,
        @Nullable String stream,
        @Nullable PopFrom popFrom,
        @Nullable Long maxLength,
        @Nullable Duration maxAge,
        @Nullable Boolean deleteOnAck,
        @Nullable List<String> groups,
        @Nullable Long capacity,
        @Nullable Overflow overflow,
        @Nullable Integer partitions,
        @Nullable Duration dedupWindow,
        @Nullable Boolean trace) {

    static Collection<DestinationSettings> settingsOf(Map<String, DestinationProperties> destinations) {
        Map<QueueName, DestinationSettings> byQueue = new LinkedHashMap<>();
        destinations.forEach((name, properties) -> {
            DestinationSettings settings = properties.toSettings(name);
            // A name that two property sources spell differently is bound twice, to equal values.
            DestinationSettings other = byQueue.put(settings.queue(), settings);
            if (other != null && !other.equals(settings)) {
                throw new MqConfigurationException(
                        "Destination '" + name + "' and another both describe " + settings.queue() + ".",
                        "Merge them into one.");
            }
        });
        return byQueue.values();
    }

    private DestinationSettings toSettings(String name) {
        DestinationSettings.Builder builder = DestinationSettings.builder(queue(name));
        PropertyMapper map = PropertyMapper.get();
        map.from(popFrom).to(builder::popFrom);
        map.from(maxLength).to(builder::maxLength);
        map.from(maxAge).to(builder::maxAge);
        map.from(deleteOnAck).to(builder::deleteOnAck);
        map.from(groups).as(Values::texts).to(builder::groups);
        map.from(capacity).to(builder::capacity);
        map.from(overflow).to(builder::overflow);
        map.from(partitions).to(builder::partitions);
        map.from(dedupWindow).to(builder::dedupWindow);
        map.from(trace).to(builder::trace);
        return builder.build();
    }

    private QueueName queue(String name) {
        String listKey = Values.text(list);
        String streamKey = Values.text(stream);
        if (listKey != null && streamKey == null) {
            return QueueName.list(listKey);
        }
        if (streamKey != null && listKey == null) {
            return QueueName.stream(streamKey);
        }
        throw new MqConfigurationException(
                "Destination '" + name + "' names " + (listKey == null ? "no key." : "both a list and a stream."),
                "Set either redis-mq.destinations." + name + ".list or .stream to its Redis key.");
    }
}
