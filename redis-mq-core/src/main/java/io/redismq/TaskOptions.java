package io.redismq;

import java.util.HashMap;
import java.util.Map;

/**
 * Conditions and headers of a schedule or a cancel.
 *
 * @param ifAbsent keep a waiting task of the same id, and report {@code DUPLICATE}
 * @param headers text for the listener
 * @param afterCommit whether the call waits for the caller's transaction to commit
 */
public record TaskOptions(boolean ifAbsent, Map<String, String> headers, boolean afterCommit) {

    public static final TaskOptions NONE = builder().build();

    public TaskOptions {
        headers = Map.copyOf(headers);
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Builds {@link TaskOptions}. */
    public static final class Builder {
        private final Map<String, String> headers = new HashMap<>();
        private boolean ifAbsent;
        private boolean afterCommit;

        private Builder() {}

        public Builder ifAbsent() {
            ifAbsent = true;
            return this;
        }

        public Builder header(String name, String value) {
            headers.put(name, value);
            return this;
        }

        public Builder afterCommit() {
            afterCommit = true;
            return this;
        }

        public TaskOptions build() {
            return new TaskOptions(ifAbsent, headers, afterCommit);
        }
    }
}
