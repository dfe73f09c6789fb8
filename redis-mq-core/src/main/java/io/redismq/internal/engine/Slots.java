package io.redismq.internal.engine;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The runs in progress, oldest first. They link to each other, since a set would cost more than a quick run. */
final class Slots {

    private @Nullable Slot oldest;
    private @Nullable Slot newest;
    private int size;

    void add(Slot slot) {
        slot.older = newest;
        if (newest == null) {
            oldest = slot;
        } else {
            newest.newer = slot;
        }
        newest = slot;
        size++;
    }

    void remove(Slot slot) {
        if (slot.older == null) {
            oldest = slot.newer;
        } else {
            slot.older.newer = slot.newer;
        }
        if (slot.newer == null) {
            newest = slot.older;
        } else {
            slot.newer.older = slot.older;
        }
        // A listener may keep a message, which must not keep its neighbours alive.
        slot.older = null;
        slot.newer = null;
        size--;
    }

    int size() {
        return size;
    }

    List<Slot> startedBy(long time) {
        List<Slot> found = new ArrayList<>();
        for (Slot slot = oldest; slot != null && slot.startedAt - time <= 0; slot = slot.newer) {
            found.add(slot);
        }
        return found;
    }
}
