package io.redismq;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * One delivery of a message. The first outcome wins, and may be given from any thread.
 *
 * @param <T> the payload type
 */
public interface MqMessage<T> {

    /** The sender's id, else the stream entry id, task id or a generated one. It is the same on every delivery. */
    String id();

    T payload();

    /** The key that orders and routes the message, if it has one. */
    @Nullable
    String messageKey();

    Map<String, String> headers();

    /** The key of the list or stream, or the name of the task queue. */
    String source();

    /** 1 on the first run, and one more after each failure. */
    int attempt();

    /** When the message was sent; unknown for a plain list element. */
    @Nullable
    Instant sentAt();

    /** When a task or a delayed message fell due. */
    @Nullable
    Instant dueAt();

    /** Finishes the message. */
    void ack();

    /** Counts a failure and runs the message again after the delay, if it has retries left. */
    void retryAfter(Duration delay);

    /** Runs the message again after the delay, without spending an attempt. */
    void defer(Duration delay);

    /** Makes the message a dead letter at once. */
    void deadLetter(String reason);

    /** Makes the stage's completion the outcome, in place of the listener's return. */
    void settleWhen(CompletionStage<?> stage);
}
