package io.redismq.internal.feature.jdbcguard;

import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Outcome;
import io.redismq.internal.spi.Run;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A run whose outcomes are only noted, since they depend on a commit that is still to come. */
final class TentativeRun implements Run {
    private final List<Delivery> members;
    private final Map<Delivery, Outcome> outcomes = new HashMap<>();
    private @Nullable Throwable failure;

    TentativeRun(Collection<Delivery> members) {
        this.members = List.copyOf(members);
    }

    @Override
    public List<Delivery> deliveries() {
        return members;
    }

    @Override
    public synchronized void settle(Delivery delivery, Outcome outcome) {
        outcomes.putIfAbsent(delivery, outcome);
    }

    @Override
    public synchronized void succeed() {
        members.forEach(member -> settle(member, Outcome.Done.HANDLED));
    }

    @Override
    public synchronized void fail(Throwable thrown) {
        failure = failure == null ? thrown : failure;
    }

    /**
     * How one try at a transaction ends.
     *
     * @param failure what fails the members that have no outcome
     */
    record Verdict(
            Map<Delivery, Outcome> outcomes, @Nullable Throwable failure) {}

    /**
     * What the handler has said, leaving out its successes.
     *
     * @param unsettled the outcome of a member that the handler returned from without giving it one
     */
    synchronized Verdict verdict(Outcome unsettled) {
        Map<Delivery, Outcome> withdrawn = new LinkedHashMap<>();
        for (Delivery member : members) {
            Outcome outcome = outcomes.getOrDefault(member, failure == null ? unsettled : Outcome.Done.HANDLED);
            if (!(outcome instanceof Outcome.Done)) {
                withdrawn.put(member, outcome);
            }
        }
        return new Verdict(withdrawn, failure);
    }
}
