package io.redismq.internal.spi;

import io.redismq.MessageDecodingException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How a delivery ends. */
public sealed interface Outcome {

    /** The message is finished. */
    enum Done implements Outcome {
        HANDLED,
        /** Its effect had happened already, so it did not run. */
        DUPLICATE
    }

    /** The message never started, and returns to the head of its queue. */
    enum GiveBack implements Outcome {
        UNSTARTED
    }

    /** The run of this one message failed. The retry policy turns this into a retry or a dead letter. */
    record Failed(Throwable thrown) implements Outcome {}

    /** The run failed, and the message is due again after the delay. */
    record Retry(Duration delay, @Nullable Throwable thrown) implements Outcome {}

    /** The message is due again after the delay, with no attempt spent. */
    record Defer(Duration delay) implements Outcome {}

    /** The message becomes a dead letter. */
    record Dead(String cause, String stackTrace, @Nullable Throwable thrown) implements Outcome {

        public static Dead because(String reason) {
            return new Dead(Traces.shorten(reason), "", null);
        }

        public static Dead from(Throwable thrown) {
            return thrown instanceof MessageDecodingException
                    ? new Dead(Traces.shorten(String.valueOf(thrown.getMessage())), "", thrown)
                    : new Dead(Traces.summary(thrown), Traces.full(thrown), thrown);
        }
    }
}
