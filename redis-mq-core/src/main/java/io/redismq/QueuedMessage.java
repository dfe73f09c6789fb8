package io.redismq;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A look at a message in Redis.
 *
 * @param id what {@link RedisMqAdmin} calls this dead letter, task or retry; null for any other message
 * @param messageId the message's {@link MqMessage#id() id}, if it has one yet
 * @param messageKey the message's key, if it has one
 * @param headers the message's headers
 * @param payload the body; empty for plain stream fields
 * @param fields the plain fields of a stream entry
 * @param size how many bytes Redis holds for it
 * @param truncated whether it is cut short, as happens past 64 KB
 * @param attempts how many runs have failed
 * @param time when it was sent or fell due, was fetched, will be due, or died; null if unknown
 * @param cause why a dead letter died
 * @param stackTrace where a dead letter's listener threw
 */
public record QueuedMessage(
        @Nullable String id,
        @Nullable String messageId,
        @Nullable String messageKey,
        Map<String, String> headers,
        byte[] payload,
        Map<String, byte[]> fields,
        long size,
        boolean truncated,
        int attempts,
        @Nullable Instant time,
        @Nullable String cause,
        @Nullable String stackTrace) {

    /** Where a message is. */
    public enum State {
        /** Ready to run, next first. */
        WAITING,
        /** Fetched and not yet settled. */
        IN_FLIGHT,
        /** Behind an earlier message of its key, in no particular order. */
        BLOCKED,
        /** Retries and tasks, then delayed sends, soonest first. */
        SCHEDULED,
        /** Dead letters, newest first. */
        DEAD
    }

    /** Leaves out what may quote the payload, so that it is safe to log. */
    @Override
    public String toString() {
        return "QueuedMessage[id=" + id + ", size=" + size + ", attempts=" + attempts + ", time=" + time + "]";
    }
}
