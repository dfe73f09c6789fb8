package io.redismq.samples.benchmark;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.redismq.MqBatch;
import io.redismq.MqBatchListener;
import io.redismq.MqListener;
import io.redismq.MqMessage;
import io.redismq.spring.RedisMqListener;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** A listener bean for each way to receive. Each hands every payload to {@code work}. */
final class Listeners {

    private Listeners() {}

    record Text(Consumer<Object> work) implements MqListener<String> {
        @Override
        public void onMessage(MqMessage<String> message) {
            work.accept(message.payload());
        }
    }

    record Bytes(Consumer<Object> work) implements MqListener<byte[]> {
        @Override
        public void onMessage(MqMessage<byte[]> message) {
            work.accept(message.payload());
        }
    }

    record Json(Consumer<Object> work) implements MqListener<Reading> {
        @Override
        public void onMessage(MqMessage<Reading> message) {
            work.accept(message.payload());
        }
    }

    record ManualAck(Consumer<Object> work) implements MqListener<String> {
        @Override
        public void onMessage(MqMessage<String> message) {
            work.accept(message.payload());
            message.ack();
        }
    }

    record Rejecting(Consumer<Object> work) implements MqListener<String> {
        @Override
        public void onMessage(MqMessage<String> message) {
            work.accept(message.payload());
            message.deadLetter("Rejected");
        }
    }

    record Batch(Consumer<Object> work) implements MqBatchListener<String> {
        @Override
        public void onBatch(MqBatch<String> batch) {
            batch.payloads().forEach(work);
        }
    }

    record Annotated(Consumer<Object> work) {
        @RedisMqListener(id = Application.LISTENER)
        void receive(String payload) {
            work.accept(payload);
        }
    }

    record Async(Consumer<Object> work) {
        @RedisMqListener(id = Application.LISTENER)
        CompletionStage<Void> receive(String payload) {
            return CompletableFuture.runAsync(() -> work.accept(payload), Completer.THREAD);
        }
    }

    /** Stands for the event loop of an asynchronous client. */
    private static final class Completer {
        static final Executor THREAD = Executors.newSingleThreadExecutor(
                new ThreadFactoryBuilder().setDaemon(true).build());
    }
}
