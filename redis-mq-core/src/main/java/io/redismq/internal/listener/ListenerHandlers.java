package io.redismq.internal.listener;

import io.redismq.ListenerSettings;
import io.redismq.MessageDecodingException;
import io.redismq.MqBatch;
import io.redismq.MqBatchListener;
import io.redismq.MqListener;
import io.redismq.MqMessage;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Handler;
import io.redismq.internal.spi.Outcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The innermost handlers: they decode, call the user's listener, and turn its return into an outcome. */
public final class ListenerHandlers {

    private ListenerHandlers() {}

    public static <T> Handler single(MqListener<T> listener, MessageReader reader, ListenerSettings.Ack ack) {
        return run -> {
            var invocation = new Invocation(run);
            MqMessage<T> message = readOrBury(reader, run.deliveries().get(0), invocation);
            if (message != null) {
                listener.onMessage(message);
                invocation.returned(ack);
            }
        };
    }

    public static <T> Handler batch(MqBatchListener<T> listener, MessageReader reader, ListenerSettings.Ack ack) {
        return run -> {
            var invocation = new Invocation(run);
            List<MqMessage<T>> messages = new ArrayList<>(run.deliveries().size());
            for (Delivery delivery : run.deliveries()) {
                MqMessage<T> message = readOrBury(reader, delivery, invocation);
                if (message != null) {
                    messages.add(message);
                }
            }
            if (!messages.isEmpty()) {
                listener.onBatch(new Batch<>(Collections.unmodifiableList(messages), invocation));
                invocation.returned(ack);
            }
        };
    }

    private static <T> @Nullable MqMessage<T> readOrBury(
            MessageReader reader, Delivery delivery, Invocation invocation) {
        try {
            return reader.read(delivery, invocation);
        } catch (MessageDecodingException undecodable) {
            invocation.settle(delivery, Outcome.Dead.from(undecodable));
            return null;
        }
    }

    private record Batch<T>(List<MqMessage<T>> messages, Invocation invocation) implements MqBatch<T> {

        @Override
        public List<T> payloads() {
            return messages.stream().map(MqMessage::payload).toList();
        }

        @Override
        public void settleWhen(CompletionStage<?> stage) {
            invocation.settleWhen(stage);
        }
    }
}
