package io.redismq;

import org.jspecify.annotations.Nullable;

/**
 * What became of a send or a schedule.
 *
 * @param id the id that the listener will see; a plain list element has none until it is fetched
 * @param status whether Redis has the message
 */
public record SendResult(@Nullable String id, Status status) {

    /** Whether Redis has the message. */
    public enum Status {
        /** Redis has it. */
        STORED,
        /** Its id was there already, so nothing was stored. */
        DUPLICATE,
        /** It leaves when the caller's transaction commits. */
        DEFERRED
    }
}
