package io.redismq.internal.feature.delayed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.redismq.internal.redis.Keys;
import io.redismq.internal.store.Shard;
import org.jspecify.annotations.Nullable;

/** The keys {@code <prefix><code>:<value>} of the key-expiry queue, and the ledgers that mirror them. */
record TaskKeys(String prefix) {

    /** Keys are held in memory by the hundred while they are read. */
    static final int MAX_BYTES = 64 << 10;

    Keys keyOf(TaskName name) {
        return new Keys(textOf(name));
    }

    boolean fits(TaskName name) {
        return textOf(name).getBytes(UTF_8).length <= MAX_BYTES;
    }

    /** A ledger shares the slot of its code's task queue, so that firing is one step. */
    Keys ledgerOf(int code) {
        return Shard.whole(TaskName.queueOf(code)).keys().with(prefix, "expiries", "seen", "fired");
    }

    /** Null if the key, which starts with the prefix, names no task. */
    @Nullable
    TaskName parse(byte[] key) {
        if (key.length > MAX_BYTES || !Utf8.isWellFormed(key)) {
            return null;
        }
        String text = new String(key, UTF_8);
        int colon = text.indexOf(':', prefix.length());
        Integer code = colon < 0 ? null : TaskName.parseCode(text.substring(prefix.length(), colon));
        return code == null ? null : new TaskName(code, text.substring(colon + 1));
    }

    private String textOf(TaskName name) {
        return prefix + name.code() + ':' + name.value();
    }
}
