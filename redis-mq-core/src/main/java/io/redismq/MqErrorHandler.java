package io.redismq;

/** Told of each failed run in this instance, once Redis has the outcome. Exceptions are logged and ignored. */
@FunctionalInterface
public interface MqErrorHandler {

    void onError(Failure failure) throws Exception;

    /**
     * One failed run.
     *
     * @param listenerId the listener that failed
     * @param queue where the message came from
     * @param messageId the message's {@link MqMessage#id() id}
     * @param attempt which run failed, from 1
     * @param cause what was thrown, a {@code TimeoutException} or a {@link MessageDecodingException}
     * @param willRetry false if the message is now a dead letter
     */
    record Failure(
            String listenerId, QueueName queue, String messageId, int attempt, Throwable cause, boolean willRetry) {}
}
