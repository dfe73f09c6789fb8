package io.redismq.internal.feature.admin;

import io.redismq.DestinationSettings;
import io.redismq.ListenerSettings;
import io.redismq.MqListenerContainer;
import io.redismq.MqListenerRegistry;
import io.redismq.PopFrom;
import io.redismq.QueueName;
import io.redismq.internal.store.Destinations;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What this instance knows of queues without asking Redis. */
record LocalQueues(MqListenerRegistry listeners, Destinations destinations) {

    /** The queues that are listened to or declared, each with the end that it is read from. */
    Map<QueueName, PopFrom> configured() {
        Map<QueueName, PopFrom> queues = new LinkedHashMap<>();
        for (DestinationSettings declared : destinations.declared()) {
            queues.put(declared.queue(), declared.popFrom());
            declared.groups()
                    .forEach(group ->
                            queues.put(QueueName.stream(declared.queue().key(), group), PopFrom.LEFT));
        }
        for (MqListenerContainer listener : listeners.all()) {
            ListenerSettings settings = listener.settings();
            for (QueueName queue : settings.queues()) {
                PopFrom declared = queues.getOrDefault(queue, PopFrom.LEFT);
                queues.put(queue, Objects.requireNonNullElse(settings.popFrom(), declared));
            }
        }
        return queues;
    }

    /** Also those that are merely sent to, of which an application may make up any number. */
    Set<QueueName> all() {
        Set<QueueName> queues = new HashSet<>(configured().keySet());
        destinations.inUse().stream().limit(Catalog.MOST).forEach(queues::add);
        return queues;
    }
}
