package io.redismq.internal.engine;

import static java.util.Objects.requireNonNull;

import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Demand;
import io.redismq.internal.spi.RedisFailure;
import io.redismq.internal.spi.Source;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings outcomes to Redis by group commit, and repeats them until it has answered. */
final class Settler {

    // Keeps one script within a few milliseconds.
    private static final int MAX_BATCH = 3 * Demand.MAX_COUNT;

    private final Source source;
    private final Coordinator coordinator;
    private final Dispatcher dispatcher;
    private final Reporter reporter;
    private final Consumer<List<Delivery>> onAnswered;
    private List<Delivery> backlog = List.of();
    private boolean busy;
    private boolean returning;
    private long notBefore = System.nanoTime();

    Settler(
            Source source,
            Coordinator coordinator,
            Dispatcher dispatcher,
            Reporter reporter,
            Consumer<List<Delivery>> onAnswered) {
        this.source = source;
        this.coordinator = coordinator;
        this.dispatcher = dispatcher;
        this.reporter = reporter;
        this.onAnswered = onAnswered;
    }

    /** Notes that messages were given back. A fetch made before they are in Redis would overtake them. */
    void expectReturns() {
        returning = true;
    }

    boolean isReturning() {
        return returning;
    }

    void flush(long now) {
        if (busy || now - notBefore < 0) {
            return;
        }
        List<Delivery> all = backlog.isEmpty() ? dispatcher.ask(Runs::takeDecided) : backlog;
        if (all.isEmpty()) {
            returning = false;
            return;
        }
        // Given-back messages keep their order only within one script.
        int size = returning ? all.size() : Math.min(all.size(), MAX_BATCH);
        List<Delivery> batch = all.subList(0, size);
        backlog = all.subList(size, all.size());
        busy = true;
        coordinator.whenDone(() -> source.settle(batch), failure -> ended(batch, failure));
    }

    private void ended(List<Delivery> batch, @Nullable Throwable failure) {
        busy = false;
        reporter.verbEnded(Tally.Verb.SETTLE, failure);
        if (failure == null) {
            onAnswered.accept(batch);
            return;
        }
        Map<Boolean, List<Delivery>> answered = batch.stream()
                .collect(Collectors.partitioningBy(delivery -> delivery.answer() != Delivery.Answer.NONE_YET));
        onAnswered.accept(requireNonNull(answered.get(true)));
        // Newer outcomes go along, so that one partition that is away does not hold up the others.
        backlog = Stream.of(requireNonNull(answered.get(false)), backlog, dispatcher.ask(Runs::takeDecided))
                .flatMap(List::stream)
                .toList();
        notBefore = System.nanoTime() + RedisFailure.RETRY_AFTER.toNanos();
    }
}
