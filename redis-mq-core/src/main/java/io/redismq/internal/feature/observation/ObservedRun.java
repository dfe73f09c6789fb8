package io.redismq.internal.feature.observation;

import io.micrometer.observation.Observation;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Outcome;
import io.redismq.internal.spi.Run;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Stops a run's observations with the outcomes that the engine decided, which a timeout or the retry policy may have
 * made others than the handler's.
 */
final class ObservedRun implements Run {

    private record Ending(String outcome, @Nullable Throwable thrown) {

        static Ending of(@Nullable Outcome outcome) {
            if (outcome instanceof Outcome.Retry retry) {
                return new Ending("retried", retry.thrown());
            } else if (outcome instanceof Outcome.Dead dead) {
                return new Ending("dead", dead.thrown());
            } else if (outcome instanceof Outcome.Done) {
                return new Ending(outcome == Outcome.Done.HANDLED ? "completed" : "duplicate", null);
            }
            return new Ending(outcome instanceof Outcome.Defer ? "deferred" : "unsettled", null);
        }

        Ending and(Ending other) {
            return new Ending(
                    outcome.equals(other.outcome) ? outcome : "mixed", thrown != null ? thrown : other.thrown);
        }

        void stop(Observation observation) {
            Attributes.stop(observation, outcome, thrown);
        }
    }

    private final Run inner;
    private final Observation whole;
    private final Map<Delivery, Observation> members;
    private final Set<Delivery> open;
    private @Nullable Ending ending;
    private @Nullable Future<?> timeout;
    private boolean returned;

    /** @param members the observations of a batch's members; empty if the run is of one message */
    ObservedRun(Run inner, Observation whole, Map<Delivery, Observation> members) {
        this.inner = inner;
        this.whole = whole;
        this.members = members;
        this.open = new HashSet<>(inner.deliveries());
    }

    @Override
    public List<Delivery> deliveries() {
        return inner.deliveries();
    }

    @Override
    public synchronized void settle(Delivery delivery, Outcome outcome) {
        inner.settle(delivery, outcome);
        end(delivery, Ending.of(delivery.outcome()));
    }

    @Override
    public synchronized void succeed() {
        inner.succeed();
        endAll(null);
    }

    @Override
    public synchronized void fail(Throwable thrown) {
        inner.fail(thrown);
        endAll(new Ending("split", thrown));
    }

    /** The engine times a run out without a word to its handler. */
    synchronized void giveUp() {
        endAll(Ending.of(null));
    }

    /** @param giveUpLater is called if outcomes are still to come */
    synchronized void returned(Supplier<Future<?>> giveUpLater) {
        returned = true;
        if (open.isEmpty()) {
            stopWhole();
        } else {
            timeout = giveUpLater.get();
        }
    }

    /** @param ofSeveral the ending if several are open: they run again in halves, so their outcomes are not this run's */
    private void endAll(@Nullable Ending ofSeveral) {
        Ending common = open.size() > 1 ? ofSeveral : null;
        List.copyOf(open).forEach(delivery -> end(delivery, common != null ? common : Ending.of(delivery.outcome())));
    }

    private void end(Delivery delivery, Ending its) {
        if (!open.remove(delivery)) {
            return;
        }
        ending = ending == null ? its : ending.and(its);
        Observation member = members.get(delivery);
        if (member != null) {
            its.stop(member);
        }
        if (returned && open.isEmpty()) {
            stopWhole();
        }
    }

    private void stopWhole() {
        if (timeout != null) {
            timeout.cancel(false);
        }
        if (ending != null) {
            ending.stop(whole);
        }
    }
}
