package io.redismq.internal.feature.observation;

import io.micrometer.observation.Observation;
import io.redismq.QueueName;
import org.jspecify.annotations.Nullable;

/** What observations say of themselves. Low-cardinality values become tags of timers, so no Redis key is one. */
final class Attributes {

    static final String MESSAGE_ID = "messaging.message.id";

    private Attributes() {}

    /** @param named whether the destination is fit for the span's name */
    static Observation describe(Observation observation, String type, String name, QueueName queue, boolean named) {
        observation
                .contextualName(named ? name + " " + queue.key() : name)
                .lowCardinalityKeyValue("messaging.system", "redis")
                .lowCardinalityKeyValue("messaging.operation.type", type)
                .lowCardinalityKeyValue("messaging.operation.name", name)
                .highCardinalityKeyValue("messaging.destination.name", queue.key());
        return queue.group() == null
                ? observation
                : observation.highCardinalityKeyValue("messaging.consumer.group.name", queue.group());
    }

    static void stop(Observation observation, String outcome, @Nullable Throwable thrown) {
        if (thrown != null) {
            observation
                    .highCardinalityKeyValue("error.type", thrown.getClass().getName())
                    .error(thrown);
        }
        observation.lowCardinalityKeyValue("redismq.outcome", outcome).stop();
    }
}
