package io.redismq.internal.feature.delayed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import io.redismq.internal.redis.KeyEvents;
import io.redismq.internal.spi.LogLimit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns notifications and scanned keys into notes. */
final class KeyObserver implements KeyEvents.Observer {

    private static final Logger log = LoggerFactory.getLogger(KeyObserver.class);
    private static final int SHOWN_BYTES = 48;

    private final TaskKeys keys;
    private final Notes notes = new Notes();
    private final LogLimit malformed = new LogLimit();
    private final LogLimit dropped = new LogLimit();

    private volatile Runnable wake = () -> {};

    KeyObserver(TaskKeys keys) {
        this.keys = keys;
    }

    Notes notes() {
        return notes;
    }

    void onNews(Runnable wake) {
        this.wake = wake;
    }

    @Override
    public void happened(byte[] key, String event, String node, long after) {
        Note note = Note.of(event, node, after);
        TaskName name = keys.parse(key);
        if (name == null) {
            // Once for the several notifications of one key's life.
            if (event.equals("set") || event.equals("rename_to")) {
                skip(key);
            }
        } else if (notes.add(name, note)) {
            wake.run();
        } else if (!note.isReplaceable()) {
            String more = dropped.admit();
            if (more != null) {
                log.warn(
                        "Task keys change faster than they can be read, so a '{}' of code {} was missed{}",
                        event,
                        name.code(),
                        more);
            }
        }
    }

    @Override
    public void subscribed() {
        wake.run();
    }

    void scanned(byte[] key) {
        TaskName name = keys.parse(key);
        if (name == null) {
            skip(key);
        } else {
            notes.putBack(name, Note.READ);
        }
    }

    private void skip(byte[] key) {
        String more = malformed.admit();
        if (more != null) {
            String start = new String(key, 0, Math.min(key.length, SHOWN_BYTES), UTF_8);
            log.warn(
                    "Skipped the key that starts with '{}': a task is {}<code>:<value> in UTF-8, with a whole number"
                            + " as its code and at most {} bytes{}",
                    CharMatcher.javaIsoControl().replaceFrom(start, '?'),
                    keys.prefix(),
                    TaskKeys.MAX_BYTES,
                    more);
        }
    }
}
