package io.redismq.internal.redis;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rings once when any client writes one of some keys. It is set again by the next call that carries it. Where
 * Redis will not track keys it stays silent, so its owner always polls too.
 */
public final class Doorbell {

    private static final long SHORTEST_POLL = Duration.ofMillis(2).toNanos();
    private static final long LONGEST_POLL = Duration.ofMillis(200).toNanos();

    private final List<String> keys;
    private final Runnable ring;
    private volatile @Nullable Tracking setOn;
    private volatile boolean supported;
    private long poll = SHORTEST_POLL;

    public Doorbell(List<String> keys, Runnable ring) {
        this.keys = keys;
        this.ring = ring;
    }

    /** How long the owner may sleep: {@code relaxed} if the bell works, else a time that grows while it is idle. */
    public synchronized long pollNanos(boolean foundWork, Duration relaxed) {
        poll = foundWork ? SHORTEST_POLL : Math.min(poll * 2, LONGEST_POLL);
        return supported ? relaxed.toNanos() : poll;
    }

    public void close() {
        Tracking tracking = setOn;
        if (tracking != null) {
            tracking.forget(this);
        }
    }

    List<String> keys() {
        return keys;
    }

    /** Returns whether the keys must be read again for Redis to track them. */
    boolean setOn(@Nullable Tracking tracking) {
        supported = tracking != null;
        if (tracking == null || setOn == tracking) {
            return false;
        }
        close();
        setOn = tracking;
        tracking.remember(this);
        return true;
    }

    void unset() {
        setOn = null;
    }

    void ring() {
        unset();
        ring.run();
    }
}
