package io.redismq.internal.spi;

import io.redismq.QueueName;

/** The right to settle the messages that one fetch took from one place. */
public abstract class Lease {

    private final long fetchedAt;
    private volatile long confirmedAt;
    private volatile boolean revoked;

    /** Times are {@link System#nanoTime()}s from before the request, so they never overstate the lease. */
    protected Lease(long fetchedAt) {
        this.fetchedAt = fetchedAt;
        this.confirmedAt = fetchedAt;
    }

    /** The source that settles and renews this lease. */
    public abstract Source origin();

    public abstract QueueName queue();

    public final long fetchedAt() {
        return fetchedAt;
    }

    public final long confirmedAt() {
        return confirmedAt;
    }

    /** True once Redis has given the messages to someone else. */
    public final boolean isRevoked() {
        return revoked;
    }

    public final void confirm(long askedAt) {
        confirmedAt = askedAt;
    }

    public final void revoke() {
        revoked = true;
    }
}
