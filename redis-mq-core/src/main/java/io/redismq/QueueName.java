package io.redismq;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Names a queue: a list, a task queue, a stream, or one consumer group of a stream.
 *
 * @param kind what holds the messages
 * @param key the Redis key of the list or stream, or the name of the task queue
 * @param group the consumer group, for a stream
 */
public record QueueName(Kind kind, String key, @Nullable String group) {

    /** What holds the messages. */
    public enum Kind {
        LIST,
        STREAM,
        TASKS
    }

    public QueueName {
        checkArgument(!key.isEmpty(), "A queue's key or name must not be empty");
        checkArgument(group == null || kind == Kind.STREAM, "Only a stream has groups");
    }

    public static QueueName list(String key) {
        return new QueueName(Kind.LIST, key, null);
    }

    public static QueueName stream(String key) {
        return new QueueName(Kind.STREAM, key, null);
    }

    public static QueueName stream(String key, String group) {
        return new QueueName(Kind.STREAM, key, group);
    }

    public static QueueName tasks(String name) {
        return new QueueName(Kind.TASKS, name, null);
    }

    /** The queue as senders see it: without its group. */
    public QueueName destination() {
        return group == null ? this : new QueueName(kind, key, null);
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT) + " '" + key + (group == null ? "'" : "' group '" + group + "'");
    }
}
