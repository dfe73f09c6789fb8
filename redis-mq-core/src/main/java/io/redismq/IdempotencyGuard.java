package io.redismq;

import java.time.Duration;

/**
 * Lets one caller at a time work on a key, and remembers the keys that are finished. Calls throw a
 * {@link RedisMqException} if Redis cannot be reached.
 */
public interface IdempotencyGuard {

    /**
     * Claims the key for as long as {@code lease}. Listeners with the same {@code idempotency.scope} share its keys.
     */
    Claim begin(String scope, String key, Duration lease);

    /** Extends the claim. False if another owner has taken the key. */
    boolean renew(Claim claim, Duration lease);

    /** Marks the key finished for {@code retention}. False if the claim is no longer held. */
    boolean complete(Claim claim, Duration retention);

    /** Frees the key for another try. False if the claim is no longer held. */
    boolean release(Claim claim);

    /** What {@link #begin} found. */
    enum State {
        /** The caller owns the key, and should do the work. */
        ACQUIRED,
        /** Another owner is at work; try again later. */
        IN_PROGRESS,
        /** The work is finished. */
        DONE
    }

    /**
     * The answer to {@link #begin}.
     *
     * @param scope the namespace of the key
     * @param key what is guarded
     * @param owner the token that proves ownership
     * @param state whether the caller owns the key
     */
    record Claim(String scope, String key, String owner, State state) {}
}
