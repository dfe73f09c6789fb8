package io.redismq.internal.listener;

import static java.util.Objects.requireNonNull;

import io.redismq.MqMessage;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A delivery as the user sees it. Expressions read it by reflection, so it is public. */
public final class DeliveredMessage<T> implements MqMessage<T> {

    private final Delivery delivery;
    private final T payload;
    private final @Nullable String messageKey;
    private final @Nullable Invocation invocation;

    /** @param invocation null while only expressions see the message */
    DeliveredMessage(Delivery delivery, T payload, @Nullable String messageKey, @Nullable Invocation invocation) {
        this.delivery = delivery;
        this.payload = payload;
        this.messageKey = messageKey;
        this.invocation = invocation;
    }

    @Override
    public String id() {
        return delivery.id();
    }

    @Override
    public T payload() {
        return payload;
    }

    @Override
    public @Nullable String messageKey() {
        return messageKey;
    }

    @Override
    public Map<String, String> headers() {
        return Collections.unmodifiableMap(delivery.envelope().headers());
    }

    @Override
    public String source() {
        return delivery.lease().queue().key();
    }

    @Override
    public int attempt() {
        return delivery.failures() + 1;
    }

    @Override
    public @Nullable Instant sentAt() {
        return delivery.envelope().sentAt();
    }

    @Override
    public @Nullable Instant dueAt() {
        return delivery.envelope().dueAt();
    }

    @Override
    public void ack() {
        invocation().settle(delivery, Outcome.Done.HANDLED);
    }

    @Override
    public void retryAfter(Duration delay) {
        invocation().settle(delivery, new Outcome.Retry(requireNonNull(delay), null));
    }

    @Override
    public void defer(Duration delay) {
        invocation().settle(delivery, new Outcome.Defer(requireNonNull(delay)));
    }

    @Override
    public void deadLetter(String reason) {
        invocation().settle(delivery, Outcome.Dead.because(reason));
    }

    @Override
    public void settleWhen(CompletionStage<?> stage) {
        invocation().settleWhen(delivery, stage);
    }

    /** Leaves out the payload, so that a message is safe to log. */
    @Override
    public String toString() {
        return "MqMessage[id=" + id() + ", source=" + source() + ", attempt=" + attempt() + "]";
    }

    private Invocation invocation() {
        return requireNonNull(invocation, "An expression cannot settle a message");
    }
}
