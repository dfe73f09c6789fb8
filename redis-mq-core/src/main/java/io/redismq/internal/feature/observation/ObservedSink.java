package io.redismq.internal.feature.observation;

import com.google.common.util.concurrent.MoreExecutors;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.SenderContext;
import io.redismq.QueueName;
import io.redismq.SendException;
import io.redismq.SendResult;
import io.redismq.internal.spi.Envelope;
import io.redismq.internal.spi.Outgoing;
import io.redismq.internal.spi.Sink;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Observes each send and schedule, and puts its trace context in the message's headers. */
public final class ObservedSink implements Sink {

    // An exporter that cannot keep up costs spans, and neither memory nor sends.
    private static final int MOST_UNSTOPPED = 100_000;

    private final Sink inner;
    private final ObservationRegistry registry;
    private final Predicate<QueueName> named;
    private final Predicate<QueueName> tracesPlainElements;
    private final Executor serial;
    private final AtomicInteger unstopped = new AtomicInteger();

    /**
     * @param named whether a destination is one of the few that spans are named after
     * @param tracesPlainElements whether a trace context alone is worth an envelope on a list
     */
    public ObservedSink(
            Sink inner,
            ObservationRegistry registry,
            Predicate<QueueName> named,
            Predicate<QueueName> tracesPlainElements,
            Executor workers) {
        this.inner = inner;
        this.registry = registry;
        this.named = named;
        this.tracesPlainElements = tracesPlainElements;
        this.serial = MoreExecutors.newSequentialExecutor(workers);
    }

    @Override
    public void write(Outgoing outgoing, Receipt receipt) {
        if (outgoing.verb() == Outgoing.Verb.CANCEL || unstopped.get() >= MOST_UNSTOPPED) {
            inner.write(outgoing, receipt);
            return;
        }
        Envelope envelope = outgoing.envelope();
        Map<String, String> headers = new LinkedHashMap<>(envelope.headers());
        var observed = new Observed(start(outgoing, headers), receipt);
        Outgoing traced = hasRoomForHeaders(outgoing)
                ? outgoing.with(envelope.with(envelope.id(), envelope.messageKey(), headers))
                : outgoing;
        try {
            inner.write(traced, observed);
        } catch (RuntimeException thrown) {
            observed.stop("refused", thrown, null);
            throw thrown;
        }
    }

    private Observation start(Outgoing outgoing, Map<String, String> headers) {
        var context = new SenderContext<Map<String, String>>((carrier, name, value) -> headers.put(name, value));
        context.setCarrier(headers);
        Observation observation = Observation.createNotStarted("redismq.send", () -> context, registry);
        String name = outgoing.verb() == Outgoing.Verb.APPEND ? "send" : "schedule";
        return Attributes.describe(observation, "send", name, outgoing.queue(), named.test(outgoing.queue()))
                .start();
    }

    /** Programs without this library may read a list, so a plain element stays plain. */
    private boolean hasRoomForHeaders(Outgoing outgoing) {
        return outgoing.queue().kind() != QueueName.Kind.LIST
                || !outgoing.envelope().isBare()
                || outgoing.isDelayed()
                || tracesPlainElements.test(outgoing.queue());
    }

    private final class Observed implements Receipt {

        private final Observation observation;
        private final Receipt receipt;

        Observed(Observation observation, Receipt receipt) {
            this.observation = observation;
            this.receipt = receipt;
        }

        @Override
        public void done(SendResult result) {
            stop(result.status().name().toLowerCase(Locale.ROOT), null, result.id());
            receipt.done(result);
        }

        @Override
        public boolean isAwaited() {
            return receipt.isAwaited();
        }

        @Override
        public void failed(SendException failure) {
            stop(failure.isRefused() ? "refused" : "unknown", failure, null);
            receipt.failed(failure);
        }

        /** On a worker, because observation handlers are the application's code and this may be an I/O thread. */
        void stop(String outcome, @Nullable Throwable thrown, @Nullable String id) {
            unstopped.incrementAndGet();
            serial.execute(() -> {
                unstopped.decrementAndGet();
                if (id != null) {
                    observation.highCardinalityKeyValue(Attributes.MESSAGE_ID, id);
                }
                Attributes.stop(observation, outcome, thrown);
            });
        }
    }
}
