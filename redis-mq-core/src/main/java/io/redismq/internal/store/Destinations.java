package io.redismq.internal.store;

import io.redismq.DestinationSettings;
import io.redismq.MqConfigurationException;
import io.redismq.QueueName;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.spi.Chores;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Every destination in use. Applications may make up keys without end, so idle ones are dropped past a limit. */
public final class Destinations {

    private static final int KEEP = 256;

    private final Redis redis;
    private final Chores chores;
    private final Map<QueueName, DestinationSettings> declared = new LinkedHashMap<>();
    private final Map<QueueName, Destination> inUse = new ConcurrentHashMap<>();

    public Destinations(Redis redis, Chores chores, List<DestinationSettings> settings) {
        this.redis = redis;
        this.chores = chores;
        for (DestinationSettings one : settings) {
            if (declared.put(one.queue(), one) != null) {
                throw new MqConfigurationException(
                        "Two destinations name " + one.queue() + ".", "Merge their settings into one.");
            }
        }
        declared.keySet().forEach(this::get);
    }

    /** The destination's settings, without putting it to use. */
    public DestinationSettings settingsOf(QueueName queue) {
        DestinationSettings settings = declared.get(queue.destination());
        return settings != null ? settings : DestinationSettings.builder(queue).build();
    }

    public Collection<DestinationSettings> declared() {
        return Collections.unmodifiableCollection(declared.values());
    }

    public Set<QueueName> inUse() {
        return Collections.unmodifiableSet(inUse.keySet());
    }

    /** For senders. Ask again for each write, since an idle destination may have been dropped. */
    public Destination get(QueueName queue) {
        Destination known = inUse.get(queue);
        if (known != null) {
            return known;
        }
        var made = new Destination(redis, settingsOf(queue), declared.containsKey(queue), () -> dropIfIdle(queue));
        known = inUse.putIfAbsent(queue, made);
        if (known != null) {
            return known;
        }
        made.startUpkeep(chores);
        if (queue.kind() == QueueName.Kind.TASKS && inUse.size() % KEEP == 0) {
            // Task queues have no upkeep to notice that they are idle.
            inUse.keySet().forEach(this::dropIfIdle);
        }
        return made;
    }

    /** For listeners: the destination is never dropped. */
    public Destination keep(QueueName queue) {
        Destination destination = get(queue.destination());
        destination.keep();
        return destination;
    }

    private void dropIfIdle(QueueName queue) {
        Destination destination = inUse.get(queue);
        if (inUse.size() > KEEP && destination != null && destination.isIdle() && inUse.remove(queue, destination)) {
            destination.drop();
        }
    }
}
