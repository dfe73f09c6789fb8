package io.redismq.internal.feature.observation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.ReceiverContext;
import io.redismq.BatchObservationContext;
import io.redismq.ListenerSettings;
import io.redismq.MessageDecodingException;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Envelope;
import io.redismq.internal.spi.Handler;
import io.redismq.internal.spi.Run;
import io.redismq.internal.spi.Timers;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Observes each run. One message runs within its sender's trace. A batch has a trace of its own, and each member
 * also gets a span in its sender's.
 */
public record ObservedHandler(
        Handler inner, ListenerSettings settings, ObservationRegistry registry, Timers timers, Executor workers)
        implements Handler {

    // Time for the engine to notice a timeout and decide what follows from it.
    private static final Duration VERDICT_WAIT = Duration.ofSeconds(1);
    private static final Envelope UNREADABLE = Envelope.of(Map.of());

    @Override
    public void handle(Run run) {
        long givenUpAt =
                System.nanoTime() + settings.handlerTimeout().plus(VERDICT_WAIT).toNanos();
        Map<Delivery, Observation> members = new HashMap<>();
        Observation whole =
                run.deliveries().size() == 1 ? start(run.deliveries().get(0)) : startBatch(run.deliveries(), members);
        var observed = new ObservedRun(run, whole, members);
        try (Observation.Scope ignored = whole.openScope()) {
            inner.handle(observed);
        } catch (Throwable thrown) {
            observed.fail(thrown);
        }
        observed.returned(() -> after(givenUpAt, observed::giveUp));
    }

    private Future<?> after(long time, Runnable action) {
        return timers.after(time - System.nanoTime(), () -> workers.execute(action));
    }

    private Observation start(Delivery delivery) {
        var context = new ReceiverContext<>(ObservedHandler::header);
        context.setCarrier(envelopeOf(delivery));
        return describe(Observation.createNotStarted("redismq.process", () -> context, registry), delivery)
                .highCardinalityKeyValue(Attributes.MESSAGE_ID, delivery.id())
                .highCardinalityKeyValue("redismq.attempt", Integer.toString(delivery.failures() + 1))
                .start();
    }

    private Observation startBatch(List<Delivery> deliveries, Map<Delivery, Observation> members) {
        for (Delivery delivery : deliveries) {
            Envelope envelope = envelopeOf(delivery);
            if (!envelope.headers().isEmpty() || envelope.fields().containsKey("traceparent")) {
                members.put(delivery, start(delivery));
            }
        }
        var context = new BatchObservationContext(
                members.values().stream().map(Observation::getContextView).toList());
        Observation batch = Observation.createNotStarted("redismq.process.batch", () -> context, registry);
        return describe(batch, deliveries.get(0))
                .highCardinalityKeyValue("messaging.batch.message_count", Integer.toString(deliveries.size()))
                .start();
    }

    private Observation describe(Observation observation, Delivery delivery) {
        return Attributes.describe(
                        observation, "process", "process", delivery.lease().queue(), true)
                .lowCardinalityKeyValue("redismq.listener", settings.id());
    }

    /** The listener's own handler makes a broken envelope a dead letter. */
    private static Envelope envelopeOf(Delivery delivery) {
        try {
            return delivery.envelope();
        } catch (MessageDecodingException broken) {
            return UNREADABLE;
        }
    }

    /** Another program adds its trace context to a stream entry as plain fields. */
    private static @Nullable String header(Envelope envelope, String name) {
        byte[] field = envelope.fields().get(name);
        return envelope.headers().getOrDefault(name, field == null ? null : new String(field, UTF_8));
    }
}
