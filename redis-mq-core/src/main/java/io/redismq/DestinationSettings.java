package io.redismq;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the producers and consumers of one list or stream must agree on.
 *
 * @param queue the list or stream
 * @param popFrom the end of a list that listeners read; sends go to the other
 * @param maxLength how many finished entries a stream keeps
 * @param maxAge how long a stream keeps finished entries
 * @param deleteOnAck whether an entry goes as soon as every group has acknowledged it
 * @param groups groups that must miss nothing, though not deployed yet
 * @param capacity the most unfinished messages, per partition; unbounded if null
 * @param overflow what a send past the capacity does
 * @param partitions how many keys the queue is spread over
 * @param dedupWindow how long a message id is remembered
 * @param trace whether a trace context alone is worth an envelope on a list
 */
public record DestinationSettings(
        QueueName queue,
        PopFrom popFrom,
        @Nullable Long maxLength,
        @Nullable Duration maxAge,
        boolean deleteOnAck,
        List<String> groups,
        @Nullable Long capacity,
        Overflow overflow,
        int partitions,
        Duration dedupWindow,
        boolean trace) {

    /** What a send past the capacity does. */
    public enum Overflow {
        REFUSE,
        DROP_OLDEST
    }

    public DestinationSettings {
        groups = List.copyOf(groups);
    }

    public static Builder list(String key) {
        return builder(QueueName.list(key));
    }

    public static Builder stream(String key) {
        return builder(QueueName.stream(key));
    }

    public static Builder builder(QueueName queue) {
        return new Builder(queue.destination());
    }

    /** Builds {@link DestinationSettings}. Each method matches the property of the same name. */
    public static final class Builder {
        private final QueueName queue;
        private PopFrom popFrom = PopFrom.LEFT;
        private @Nullable Long maxLength;
        private @Nullable Duration maxAge;
        private boolean deleteOnAck;
        private List<String> groups = List.of();
        private @Nullable Long capacity;
        private Overflow overflow = Overflow.REFUSE;
        private int partitions = 1;
        private Duration dedupWindow = Duration.ofMinutes(10);
        private boolean trace;

        private Builder(QueueName queue) {
            this.queue = queue;
        }

        public Builder popFrom(PopFrom popFrom) {
            this.popFrom = popFrom;
            return this;
        }

        public Builder maxLength(long maxLength) {
            this.maxLength = maxLength;
            return this;
        }

        public Builder maxAge(Duration maxAge) {
            this.maxAge = maxAge;
            return this;
        }

        public Builder deleteOnAck(boolean deleteOnAck) {
            this.deleteOnAck = deleteOnAck;
            return this;
        }

        public Builder groups(List<String> groups) {
            this.groups = groups;
            return this;
        }

        public Builder capacity(long capacity) {
            this.capacity = capacity;
            return this;
        }

        public Builder overflow(Overflow overflow) {
            this.overflow = overflow;
            return this;
        }

        public Builder partitions(int partitions) {
            this.partitions = partitions;
            return this;
        }

        public Builder dedupWindow(Duration dedupWindow) {
            this.dedupWindow = dedupWindow;
            return this;
        }

        public Builder trace(boolean trace) {
            this.trace = trace;
            return this;
        }

        /** @throws MqConfigurationException if the settings cannot work */
        public DestinationSettings build() {
            return SettingsRules.check(new DestinationSettings(
                    queue,
                    popFrom,
                    maxLength,
                    maxAge,
                    deleteOnAck,
                    groups,
                    capacity,
                    overflow,
                    partitions,
                    dedupWindow,
                    trace));
        }
    }
}
