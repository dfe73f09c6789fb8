package io.redismq.internal.send;

import static java.util.Objects.requireNonNull;

import io.redismq.MqSender;
import io.redismq.QueueName;
import io.redismq.SendOptions;
import io.redismq.SendResult;
import io.redismq.internal.codec.Payloads;
import io.redismq.internal.spi.Envelope;
import io.redismq.internal.spi.Outgoing;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Turns a user's sends to one list or stream into writes. */
record Sender(QueueName queue, Submitter submitter, Payloads payloads) implements MqSender {

    @Override
    public SendResult send(Object payload, SendOptions options) {
        return submitter.await(() -> outgoing(payload, options));
    }

    @Override
    public CompletableFuture<SendResult> sendAsync(Object payload, SendOptions options) {
        return submitter.async(() -> outgoing(payload, options), result -> result);
    }

    @Override
    public <T> List<SendResult> sendAll(Collection<? extends T> payloads, Function<? super T, SendOptions> options) {
        return submitter.<T>awaitAll(payloads, payload -> outgoing(payload, options.apply(payload)));
    }

    private Outgoing outgoing(Object payload, SendOptions options) {
        Envelope envelope = payloads.encode(
                        requireNonNull(payload, "The payload is null"), queue.kind() == QueueName.Kind.STREAM)
                .with(options.id(), options.messageKey(), options.headers());
        return new Outgoing(
                queue, Outgoing.Verb.APPEND, envelope, options.delay(), options.deliverAt(), options.afterCommit());
    }
}
