package io.redismq;

/**
 * Handles messages one at a time, on several threads at once.
 *
 * @param <T> the payload type, which decides how a message is decoded
 */
@FunctionalInterface
public interface MqListener<T> {

    /** Returning acknowledges the message; throwing retries it, then makes it a dead letter. */
    void onMessage(MqMessage<T> message) throws Exception;
}
