package io.redismq;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What travels with one message, and when it leaves.
 *
 * @param id the message's id; a repeat within the destination's dedup window is not stored
 * @param messageKey orders the message on ordered listeners and picks its partition
 * @param headers text for the listener
 * @param delay how long the message waits, by Redis's clock
 * @param deliverAt when the message arrives, by Redis's clock
 * @param afterCommit whether the send waits for the caller's transaction to commit
 */
public record SendOptions(
        @Nullable String id,
        @Nullable String messageKey,
        Map<String, String> headers,
        @Nullable Duration delay,
        @Nullable Instant deliverAt,
        boolean afterCommit) {

    public static final SendOptions NONE = builder().build();

    public SendOptions {
        checkArgument(id == null || !id.isEmpty(), "A message id must not be empty");
        checkArgument(messageKey == null || !messageKey.isEmpty(), "A message key must not be empty");
        checkArgument(delay == null || deliverAt == null, "Set delay or deliverAt, not both");
        headers = Map.copyOf(headers);
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Builds {@link SendOptions}. */
    public static final class Builder {
        private final Map<String, String> headers = new HashMap<>();
        private @Nullable String id;
        private @Nullable String messageKey;
        private @Nullable Duration delay;
        private @Nullable Instant deliverAt;
        private boolean afterCommit;

        private Builder() {}

        public Builder id(String id) {
            this.id = id;
            return this;
        }

        public Builder messageKey(String messageKey) {
            this.messageKey = messageKey;
            return this;
        }

        public Builder header(String name, String value) {
            headers.put(name, value);
            return this;
        }

        public Builder delay(Duration delay) {
            this.delay = delay;
            return this;
        }

        public Builder deliverAt(Instant deliverAt) {
            this.deliverAt = deliverAt;
            return this;
        }

        public Builder afterCommit() {
            return afterCommit(true);
        }

        public Builder afterCommit(boolean afterCommit) {
            this.afterCommit = afterCommit;
            return this;
        }

        public SendOptions build() {
            return new SendOptions(id, messageKey, headers, delay, deliverAt, afterCommit);
        }
    }
}
