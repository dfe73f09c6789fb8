package io.redismq.internal.listener;

import com.google.common.base.Strings;
import io.redismq.MqMessage;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Envelope;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Decodes deliveries into what one listener declares. */
public final class MessageReader {

    private final Function<Envelope, Object> decoder;
    private final @Nullable MessageExpression messageKey;

    /** @param messageKey supplies the key where the producer did not */
    public MessageReader(Function<Envelope, Object> decoder, @Nullable MessageExpression messageKey) {
        this.decoder = decoder;
        this.messageKey = messageKey;
    }

    /**
     * The message before it runs, for expressions. The run reuses the decoded payload.
     *
     * @throws MessageDecodingException if the message must be a dead letter
     */
    public MqMessage<?> preview(Delivery delivery) {
        MqMessage<Object> message = read(delivery, null);
        delivery.keepPayload(message.payload());
        return message;
    }

    /** The lane of each message, or an empty string for none. One that cannot be read fails when it runs. */
    public List<String> lanesOf(List<Delivery> deliveries) {
        return deliveries.stream().map(this::laneOf).toList();
    }

    <T> DeliveredMessage<T> read(Delivery delivery, @Nullable Invocation invocation) {
        Envelope envelope = delivery.envelope();
        Object kept = delivery.takePayload();
        // The decoder was made for the listener's declared type.
        @SuppressWarnings("unchecked")
        T payload = (T) (kept != null ? kept : decoder.apply(envelope));
        var message = new DeliveredMessage<>(delivery, payload, envelope.messageKey(), invocation);
        return envelope.messageKey() != null || messageKey == null
                ? message
                : new DeliveredMessage<>(delivery, payload, messageKey.evaluate(message), invocation);
    }

    private String laneOf(Delivery delivery) {
        try {
            String sent = delivery.envelope().messageKey();
            return Strings.nullToEmpty(
                    sent != null || messageKey == null
                            ? sent
                            : preview(delivery).messageKey());
        } catch (RuntimeException | StackOverflowError | LinkageError unreadable) {
            return "";
        }
    }
}
