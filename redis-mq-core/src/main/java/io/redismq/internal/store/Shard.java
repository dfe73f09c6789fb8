package io.redismq.internal.store;

import io.redismq.QueueName;
import io.redismq.internal.redis.Keys;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A queue, or one partition of it, and the names of its keys.
 *
 * @param key the Redis key that holds the messages, or that a task queue's keys are named after
 */
public record Shard(QueueName queue, String key) {

    /** The queue as if it had no partitions, which is where what they share is kept. */
    public static Shard whole(QueueName queue) {
        return new Shard(queue, queue.kind() == QueueName.Kind.TASKS ? "mq:tasks:" + queue.key() : queue.key());
    }

    public static List<Shard> of(QueueName queue, int partitions) {
        return partitions == 1 || queue.kind() == QueueName.Kind.TASKS
                ? List.of(whole(queue))
                : IntStream.range(0, partitions)
                        .mapToObj(index -> new Shard(queue, Keys.partition(queue.key(), index, partitions)))
                        .toList();
    }

    public Keys keys() {
        return keys(queue.group());
    }

    /** The keys of a reader whose group is not the one that its dead letters are kept under. */
    public Keys keys(@Nullable String group) {
        return new Keys(key)
                .with(null, "info", "delayed", "sent", "readers")
                .with(group, "state", "leases", "held", "marks", "schedule", "entries", "tails", "links", "consumers")
                .with(queue.group(), "dead", "letters", "causes", "totals");
    }

    /** The Lua file that knows how consumers read this kind of queue. */
    public String source() {
        return switch (queue.kind()) {
            case LIST -> "source/list";
            case STREAM -> "source/stream";
            case TASKS -> "source/none";
        };
    }

    public boolean isStream() {
        return queue.kind() == QueueName.Kind.STREAM;
    }
}
