package io.redismq.internal.engine;

import io.redismq.ListenerStatistics;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Fetched;
import io.redismq.internal.spi.Outcome;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What one listener has done since it was registered, and what stands in its way now. */
final class Tally {

    /** A source's verbs, each of which may be failing. */
    enum Verb {
        FETCH,
        SETTLE,
        RENEW
    }

    private final Map<Verb, String> problems = new EnumMap<>(Verb.class);
    private long completed;
    private long retried;
    private long dead;
    private long duplicates;
    private long lost;

    synchronized ListenerStatistics statistics(Load load) {
        String problem = problems.values().stream().findFirst().orElse(null);
        return new ListenerStatistics(
                load.running(), load.buffered(), load.stuck(), completed, retried, dead, duplicates, lost, problem);
    }

    /** Returns whether the problem is a new one. */
    synchronized boolean failing(Verb verb, String problem) {
        boolean news = !problems.containsValue(problem);
        problems.put(verb, problem);
        return news;
    }

    synchronized void working(Verb verb) {
        problems.remove(verb);
    }

    synchronized void stopped() {
        problems.clear();
    }

    synchronized void count(Fetched fetched) {
        dead += fetched.buried().size();
        lost += fetched.lost();
    }

    /** Counts the outcomes that Redis recorded, and returns the deliveries that did not end well. */
    synchronized List<Delivery> count(List<Delivery> answered) {
        // The leases may end here, and then no renewal would clear an old problem.
        problems.remove(Verb.RENEW);
        List<Delivery> notable = new ArrayList<>();
        for (Delivery delivery : answered) {
            Outcome outcome = delivery.outcome();
            if (delivery.answer() == Delivery.Answer.DISOWNED) {
                notable.add(delivery);
            } else if (outcome == Outcome.Done.HANDLED) {
                completed++;
            } else if (outcome == Outcome.Done.DUPLICATE) {
                duplicates++;
            } else if (outcome instanceof Outcome.Retry) {
                retried++;
                notable.add(delivery);
            } else if (outcome instanceof Outcome.Dead) {
                dead++;
                notable.add(delivery);
            }
        }
        return notable;
    }
}
