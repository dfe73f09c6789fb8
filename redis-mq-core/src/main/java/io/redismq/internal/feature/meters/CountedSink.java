package io.redismq.internal.feature.meters;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.redismq.QueueName;
import io.redismq.SendException;
import io.redismq.SendResult;
import io.redismq.internal.spi.Outgoing;
import io.redismq.internal.spi.Sink;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Counts sends and schedules by what became of them. */
public final class CountedSink implements Sink {

    private static final String OTHERS = "(other)";

    private final Sink inner;
    private final MeterRegistry registry;
    private final Predicate<QueueName> named;
    private final Map<QueueName, Outcomes> counters = new ConcurrentHashMap<>();

    /** @param named whether a destination is one of the few that get a tag of their own */
    public CountedSink(Sink inner, MeterRegistry registry, Predicate<QueueName> named) {
        this.inner = inner;
        this.registry = registry;
        this.named = named;
    }

    @Override
    public void write(Outgoing outgoing, Receipt receipt) {
        boolean isSend = outgoing.verb() != Outgoing.Verb.CANCEL;
        inner.write(outgoing, isSend ? new Counting(countersOf(outgoing.queue()), receipt) : receipt);
    }

    static Tags tagsOf(QueueName queue) {
        return Tags.of("kind", queue.kind().name().toLowerCase(Locale.ROOT), "queue", queue.key());
    }

    private Outcomes countersOf(QueueName queue) {
        Outcomes known = counters.get(queue);
        return known != null
                ? known
                : counters.computeIfAbsent(
                        named.test(queue) ? queue : new QueueName(queue.kind(), OTHERS, null), this::register);
    }

    /** All at once, since a series that first appears at 1 shows no increase. */
    private Outcomes register(QueueName queue) {
        return new Outcomes(
                counter(queue, "stored"),
                counter(queue, "duplicate"),
                counter(queue, "refused"),
                counter(queue, "unknown"));
    }

    private Counter counter(QueueName queue, String outcome) {
        return Counter.builder("redismq.sends")
                .description("Sends and schedules that have ended")
                .tags(tagsOf(queue).and("outcome", outcome))
                .register(registry);
    }

    private record Outcomes(Counter stored, Counter duplicate, Counter refused, Counter unknown) {}

    private record Counting(Outcomes outcomes, Receipt receipt) implements Receipt {

        @Override
        public void done(SendResult result) {
            (result.status() == SendResult.Status.DUPLICATE ? outcomes.duplicate() : outcomes.stored()).increment();
            receipt.done(result);
        }

        @Override
        public void failed(SendException failure) {
            (failure.isRefused() ? outcomes.refused() : outcomes.unknown()).increment();
            receipt.failed(failure);
        }

        @Override
        public boolean isAwaited() {
            return receipt.isAwaited();
        }
    }
}
