package io.redismq;

import java.util.List;
import java.util.concurrent.CompletionStage;

/**
 * The messages of one call to a batch listener. Members can be settled one by one.
 *
 * @param <T> the payload type
 */
public interface MqBatch<T> {

    List<MqMessage<T>> messages();

    List<T> payloads();

    /** Makes the stage's completion the outcome of the unsettled members, in place of the listener's return. */
    void settleWhen(CompletionStage<?> stage);
}
