package io.redismq;

/**
 * Handles messages in batches, on several threads at once.
 *
 * @param <T> the payload type, which decides how a message is decoded
 */
@FunctionalInterface
public interface MqBatchListener<T> {

    /**
     * Returning acknowledges every unsettled member. After a throw they come again in halves, until the
     * bad one stands alone and spends an attempt.
     */
    void onBatch(MqBatch<T> batch) throws Exception;
}
