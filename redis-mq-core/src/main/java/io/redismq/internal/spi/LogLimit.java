package io.redismq.internal.spi;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Lets a few lines of one kind through every ten seconds, and counts the rest. */
public final class LogLimit {

    private static final int LINES = 5;
    private static final long WINDOW = Duration.ofSeconds(10).toNanos();

    private long windowStart = System.nanoTime();
    private int written;
    private long skipped;

    /** Null if the line must be skipped; otherwise what to add to it about the lines that were. */
    public synchronized @Nullable String admit() {
        long now = System.nanoTime();
        if (now - windowStart > WINDOW) {
            windowStart = now;
            written = 0;
        }
        if (written == LINES) {
            skipped++;
            return null;
        }
        written++;
        String note = skipped == 0 ? "" : " (" + skipped + " more like this were not logged)";
        skipped = 0;
        return note;
    }
}
