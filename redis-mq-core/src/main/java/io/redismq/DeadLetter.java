package io.redismq;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A message that will not run again until someone redrives it.
 *
 * @param id names this dead letter within its queue
 * @param queue where the message failed
 * @param messageId the message's {@link MqMessage#id() id}
 * @param messageKey the message's key, if it had one
 * @param headers the message's headers
 * @param payload the original bytes; empty for plain stream fields, and for a message too large to leave Redis
 * @param fields the plain fields of a stream entry
 * @param cause why the message died, in one line
 * @param stackTrace where the listener failed; empty if nothing was thrown
 * @param attempts how many runs failed
 * @param diedAt when, by Redis's clock
 */
public record DeadLetter(
        String id,
        QueueName queue,
        String messageId,
        @Nullable String messageKey,
        Map<String, String> headers,
        byte[] payload,
        Map<String, byte[]> fields,
        String cause,
        String stackTrace,
        int attempts,
        Instant diedAt) {

    /** Leaves out what may quote the payload, so that a dead letter is safe to log. */
    @Override
    public String toString() {
        return "DeadLetter[id=" + id + ", queue=" + queue + ", attempts=" + attempts + ", diedAt=" + diedAt + "]";
    }
}
