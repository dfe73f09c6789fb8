package io.redismq;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one listener consumes. Each {@link ListenerSettingsBuilder} method matches the property of the same name.
 *
 * @param id the listener's name
 * @param sources the queues to read, most urgent first
 * @param weights each source's share under load; empty for strict priority
 * @param popFrom the end of a list to read; if null, what the destination says
 * @param stream what applies to streams alone
 * @param concurrency the most runs started and unsettled at once in this instance
 * @param ack what acknowledges a message
 * @param lease how long after an instance dies its messages go to others
 * @param handlerTimeout how long a run may stay unsettled
 * @param retry what follows a failed run
 * @param batch what applies to batch listeners alone
 * @param idempotency the guard against repeated effects
 * @param ordered whether messages with one key run one at a time, in order
 * @param messageKey SpEL that supplies the key where the producer did not
 * @param rateLimit the most runs that the whole fleet starts
 * @param autoStartup whether the listener starts by itself
 */
public record ListenerSettings(
        String id,
        List<QueueName> sources,
        List<Integer> weights,
        @Nullable PopFrom popFrom,
        StreamReading stream,
        int concurrency,
        Ack ack,
        Duration lease,
        Duration handlerTimeout,
        RetrySettings retry,
        Batch batch,
        Idempotency idempotency,
        boolean ordered,
        @Nullable String messageKey,
        @Nullable RateLimit rateLimit,
        boolean autoStartup) {

    /** What the group of a broadcast listener starts with. Its id follows. */
    public static final String BROADCAST_GROUP_PREFIX = "mq:broadcast:";

    /** What acknowledges a message. */
    public enum Ack {
        /** The listener's normal return. */
        AUTO,
        /** A call to {@link MqMessage#ack()}, from any thread. */
        MANUAL
    }

    /** Where finished idempotency keys are kept. */
    public enum Store {
        REDIS,
        /** In the transaction of the listener's own writes. */
        JDBC
    }

    /**
     * How a stream is read.
     *
     * @param startFrom {@code earliest}, {@code latest} or the id after which a new group starts
     * @param consumerName this instance's name in the group; generated if null
     * @param foreignClaimAfter how long another program's consumer may hold an entry
     * @param broadcast whether every running instance gets each entry
     * @param payloadField the field that holds the body of another program's entries
     */
    public record StreamReading(
            String startFrom,
            @Nullable String consumerName,
            Duration foreignClaimAfter,
            boolean broadcast,
            @Nullable String payloadField) {}

    /**
     * How batches form.
     *
     * @param maxSize the most messages in a batch
     * @param maxWait how long a batch that is not full waits for more
     */
    public record Batch(int maxSize, Duration maxWait) {}

    /**
     * The guard against repeated effects.
     *
     * @param key SpEL on the message; null for no guard
     * @param retention how long a finished key is remembered
     * @param scope a name under which listeners share keys; if null, the source and group
     * @param store where the keys are kept
     */
    public record Idempotency(
            @Nullable String key,
            Duration retention,
            @Nullable String scope,
            Store store) {}

    /**
     * A limit for the whole fleet.
     *
     * @param permits how many runs may start
     * @param period in how long
     */
    public record RateLimit(int permits, Duration period) {}

    public ListenerSettings {
        sources = List.copyOf(sources);
        weights = List.copyOf(weights);
    }

    public static ListenerSettingsBuilder builder(String id) {
        return new ListenerSettingsBuilder(id);
    }

    /** The sources as {@link RedisMqAdmin} names them: those of a broadcast listener have a group of its own. */
    public List<QueueName> queues() {
        return sources.stream()
                .map(source ->
                        stream.broadcast() ? QueueName.stream(source.key(), BROADCAST_GROUP_PREFIX + id) : source)
                .toList();
    }
}
