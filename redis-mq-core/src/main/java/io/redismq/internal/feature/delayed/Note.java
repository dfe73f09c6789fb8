package io.redismq.internal.feature.delayed;

import org.jspecify.annotations.Nullable;

/**
 * Why a key must be read again: what its notifications said that a read cannot tell.
 *
 * @param expiredAfter the key expired, some time after this one on its node's clock; 0 if it did not
 * @param changed whether a command touched the key
 * @param removedOn the node on which the latest such command removed it
 */
record Note(long expiredAfter, boolean changed, @Nullable String removedOn) {

    static final Note READ = new Note(0, false, null);
    private static final Note CHANGED = new Note(0, true, null);

    static Note of(String event, String node, long after) {
        return switch (event) {
            case "expired" -> new Note(after, false, null);
            case "del", "rename_from", "move_from" -> new Note(0, true, node);
            // Running short of memory cancels nothing.
            case "evicted" -> READ;
            default -> CHANGED;
        };
    }

    Note then(Note later) {
        return new Note(
                Math.max(expiredAfter, later.expiredAfter),
                changed || later.changed,
                later.changed ? later.removedOn : removedOn);
    }

    /** Whether a scan would find out as much. */
    boolean isReplaceable() {
        return expiredAfter == 0 && removedOn == null;
    }
}
