package io.redismq;

import org.jspecify.annotations.Nullable;

/** A send, schedule or cancel failed. Either it was refused, or its fate is unknown. */
public class SendException extends RedisMqException {

    private static final long serialVersionUID = 1L;

    /** Why a send failed. Only {@link #UNKNOWN} leaves open whether Redis has the message. */
    public enum Reason {
        /** The message is too large or cannot be encoded. */
        BAD_MESSAGE,
        /** The destination holds its full capacity. */
        OVER_CAPACITY,
        /** Redis said no: it is out of memory, the key has another type, or permission is missing. */
        REJECTED,
        /** The message did not leave within the send timeout. */
        UNAVAILABLE,
        /** The message left and no confirmation came. With an id, it is safe to send again. */
        UNKNOWN
    }

    private final Reason reason;

    public SendException(Reason reason, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }

    /** True if Redis certainly does not have the message. */
    public boolean isRefused() {
        return reason != Reason.UNKNOWN;
    }
}
