package io.redismq;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Sends to one list or stream. A {@code String} goes as UTF-8, a {@code byte[]} as it is, and anything else
 * through the {@link MessageCodec}. Messages from one thread are stored in the order of the calls.
 */
public interface MqSender {

    /** @throws SendException if the message was refused or its fate is unknown */
    default SendResult send(Object payload) {
        return send(payload, SendOptions.NONE);
    }

    /** @throws SendException if the message was refused or its fate is unknown */
    SendResult send(Object payload, SendOptions options);

    default CompletableFuture<SendResult> sendAsync(Object payload) {
        return sendAsync(payload, SendOptions.NONE);
    }

    /**
     * Blocks only while the send buffer is full. The future fails with a {@link SendException}, and its
     * callbacks may block.
     */
    CompletableFuture<SendResult> sendAsync(Object payload, SendOptions options);

    /** @throws BulkSendException if any message failed; the others are stored */
    default List<SendResult> sendAll(Collection<?> payloads) {
        return sendAll(payloads, payload -> SendOptions.NONE);
    }

    /** @throws BulkSendException if any message failed; the others are stored */
    <T> List<SendResult> sendAll(Collection<? extends T> payloads, Function<? super T, SendOptions> options);
}
