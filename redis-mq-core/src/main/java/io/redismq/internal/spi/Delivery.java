package io.redismq.internal.spi;

import io.redismq.DeadLetter;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** This instance's copy of a leased message. It passes between threads only through locks and futures. */
public abstract class Delivery {

    /** What Redis said to the outcome. */
    public enum Answer {
        NONE_YET,
        RECORDED,
        /** The lease had gone to someone else, so the outcome counts for nothing. */
        DISOWNED
    }

    // The first two crashes may be a neighbour's doing. From then on the message runs alone.
    private static final int MAX_CRASHES = 5;

    private @Nullable Outcome outcome;
    private @Nullable Object payload;
    private Answer answer = Answer.NONE_YET;

    public abstract Lease lease();

    public abstract String id();

    /** @throws MessageDecodingException if the stored bytes are a broken envelope */
    public abstract Envelope envelope();

    /** The stored size in bytes. */
    public abstract int size();

    /** How many runs have failed. */
    public abstract int failures();

    /** How many leases in a row have expired with this message unsettled. */
    public abstract int crashes();

    /** Whether it has met so many crashes that no code of the user's may see it again. */
    public final boolean isLethal() {
        return crashes() >= MAX_CRASHES;
    }

    /** The time since the message was sent, fell due or was first fetched, by Redis's clock. */
    public abstract Duration age();

    /** What Redis holds once it has recorded the outcome. */
    public abstract DeadLetter asDeadLetter(Outcome.Dead outcome);

    public final @Nullable Outcome outcome() {
        return outcome;
    }

    public final void decide(Outcome outcome) {
        this.outcome = outcome;
    }

    /** The payload, if it was decoded ahead of the run. Only one run gets it, since a listener may change it. */
    public final @Nullable Object takePayload() {
        Object decoded = payload;
        payload = null;
        return decoded;
    }

    public final void keepPayload(Object payload) {
        this.payload = payload;
    }

    public final Answer answer() {
        return answer;
    }

    public final void answer(Answer answer) {
        this.answer = answer;
    }
}
