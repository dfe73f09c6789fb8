package io.redismq.internal.feature.delayed;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;

/** The keys that wait to be read, oldest first, within a bounded amount of memory. */
final class Notes {

    private static final long MAX_BYTES = 48 << 20;
    // What a scan can find again gives way long before what it cannot.
    private static final long MAX_REPLACEABLE_BYTES = MAX_BYTES / 6;
    private static final int MAX_BATCH_BYTES = 1 << 20;
    private static final int BYTES_EACH = 160;

    private final Map<TaskName, Note> waiting = new LinkedHashMap<>();
    private long bytes;
    private boolean overflowed;

    /** Returns false if there is no room. */
    synchronized boolean add(TaskName name, Note note) {
        if (bytes >= (note.isReplaceable() ? MAX_REPLACEABLE_BYTES : MAX_BYTES) && !waiting.containsKey(name)) {
            overflowed = true;
            return false;
        }
        merge(name, note, Note::then);
        return true;
    }

    /** For a key that must be read whatever the backlog. The caller bounds how many there are. */
    synchronized void putBack(TaskName name, Note note) {
        merge(name, note, (later, earlier) -> earlier.then(later));
    }

    synchronized Map<TaskName, Note> take(int count) {
        Map<TaskName, Note> batch = new LinkedHashMap<>();
        long floor = bytes - MAX_BATCH_BYTES;
        var entries = waiting.entrySet().iterator();
        while (entries.hasNext() && batch.size() < count && bytes > floor) {
            var entry = entries.next();
            batch.put(entry.getKey(), entry.getValue());
            bytes -= weight(entry.getKey());
            entries.remove();
        }
        return batch;
    }

    /** Whether a command has touched the key since its note was taken. */
    synchronized boolean hasChanged(TaskName name) {
        return waiting.getOrDefault(name, Note.READ).changed();
    }

    synchronized int size() {
        return waiting.size();
    }

    /** Whether a note was refused since this was last asked. */
    synchronized boolean takeOverflow() {
        boolean refused = overflowed;
        overflowed = false;
        return refused;
    }

    private void merge(TaskName name, Note note, BiFunction<Note, Note, Note> combine) {
        if (!waiting.containsKey(name)) {
            bytes += weight(name);
        }
        waiting.merge(name, note, combine);
    }

    private static long weight(TaskName name) {
        return BYTES_EACH + 2L * name.value().length();
    }
}
