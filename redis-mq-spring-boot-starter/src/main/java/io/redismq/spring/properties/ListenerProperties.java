package io.redismq.spring.properties;

import io.redismq.ListenerSettings.Ack;
import io.redismq.ListenerSettings.Store;
import io.redismq.PopFrom;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * One layer of a listener's settings: its own properties, its annotation or the defaults. An empty text cancels what a
 * lower layer says.
 *
 * @param enabled Whether the listener exists.
 * @param autoStartup Whether the listener starts with the application.
 * @param list Key of the list to read.
 * @param lists Keys of several lists to read, most urgent first.
 * @param stream Key of the stream to read.
 * @param streams Keys of several streams to read, most urgent first.
 * @param tasks Name of the task queue to read.
 * @param weights Each source's share under load. Without weights, priority is strict.
 * @param popFrom End of the list to read: right for producers that LPUSH.
 * @param group Consumer group of the stream. Required unless broadcast is true.
 * @param startFrom Where a new group starts: earliest, latest or after an entry id.
 * @param consumerName This instance's name in the group. Generated if not set.
 * @param foreignClaimAfter How long another program's consumer may hold an entry before it is claimed.
 * @param broadcast Whether every running instance gets each entry of the stream.
 * @param payloadField Field that holds the body of another program's stream entries.
 * @param concurrency Most messages, or batches, started and unsettled at once in this instance.
 * @param ack What acknowledges a message: the listener's return, or its call to ack().
 * @param lease How long after an instance dies its messages go to others. Renewed automatically.
 * @param handlerTimeout How long a run may stay unsettled before it is interrupted and counts as failed.
 * @param ordered Whether messages with one key run one at a time, in order, across all instances.
 * @param messageKey SpEL that supplies the message key where the producer did not, such as payload.deviceId.
 * @param rateLimit Most runs that all instances together start, such as 50/s, 3000/m or 10/5s.
 * @param retry What follows a failed run.
 * @param batch How batches form.
 * @param idempotency Guard against repeated effects.
 */
public record ListenerProperties(
        @Nullable Boolean enabled,
        @Nullable Boolean autoStartup,
        @Nullable String list,
        @Nullable List<String> lists,
        @Nullable String stream,
        @Nullable List<String> streams,
        @Nullable String tasks,
        @Nullable List<Integer> weights,
        @Nullable PopFrom popFrom,
        @Nullable String group,
        @Nullable String startFrom,
        @Nullable String consumerName,
        @Nullable Duration foreignClaimAfter,
        @Nullable Boolean broadcast,
        @Nullable String payloadField,
        @Nullable Integer concurrency,
        @Nullable Ack ack,
        @Nullable Duration lease,
        @Nullable Duration handlerTimeout,
        @Nullable Boolean ordered,
        @Nullable String messageKey,
        @Nullable String rateLimit,
        @DefaultValue Retry retry,
        @DefaultValue Batch batch,
        @DefaultValue Idempotency idempotency) {

    /**
     * What follows a failed run.
     *
     * @param maxRetries Runs after the first, before the message becomes a dead letter; or unlimited.
     * @param delay Wait before the first retry.
     * @param multiplier How much longer each later wait is.
     * @param maxDelay Longest wait between runs.
     * @param noRetryOn Exception types that make a dead letter at once.
     * @param maxAge Age past which a failed message becomes a dead letter in place of a retry.
     */
    public record Retry(
            @Nullable String maxRetries,
            @Nullable Duration delay,
            @Nullable Double multiplier,
            @Nullable Duration maxDelay,
            @Nullable List<Class<? extends Throwable>> noRetryOn,
            @Nullable Duration maxAge) {}

    /**
     * How batches form.
     *
     * @param maxSize Most messages in one call to a batch listener.
     * @param maxWait How long a batch that is not full waits for more.
     */
    public record Batch(@Nullable Integer maxSize, @Nullable Duration maxWait) {}

    /**
     * The guard against repeated effects.
     *
     * @param key SpEL on the message, such as payload.orderId or id. A message whose key is finished is skipped.
     * @param retention How long a finished key is remembered.
     * @param scope Name under which listeners share keys. By default, the source and group.
     * @param store Where keys are kept: in Redis, or in the transaction of the listener's own writes.
     */
    public record Idempotency(
            @Nullable String key,
            @Nullable Duration retention,
            @Nullable String scope,
            @Nullable Store store) {}
}
