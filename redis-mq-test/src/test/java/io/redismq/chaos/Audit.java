package io.redismq.chaos;

import io.redismq.chaos.Ledger.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Replays a ledger, and finds each promise that was broken. */
final class Audit {

    private static final int MOST_VIOLATIONS = 20;

    /** What the ledger has said of one message so far. */
    private static final class History {
        int copies;
        long offeredAt;
        int predecessor = -1;
        boolean stored;
        boolean finished;
        Entry lastStart;
        int lastAttempt;
    }

    private final Plan plan;
    private final List<Fault.Strike> strikes;
    private final History[] histories;
    private final Map<String, Integer> lastOfKey = new HashMap<>();
    private final List<String> violations = new ArrayList<>();
    private int repeats;

    /** @param dead the messages that Redis holds as dead letters */
    Audit(Plan plan, Stream<Entry> ledger, List<Fault.Strike> strikes, Set<Integer> dead) {
        this.plan = plan;
        this.strikes = strikes;
        histories = Stream.generate(History::new).limit(plan.messages()).toArray(History[]::new);
        ledger.forEachOrdered(this::replay);
        for (int message = 0; message < histories.length; message++) {
            checkEnd(message, dead.contains(message));
        }
    }

    /** The first few. */
    List<String> violations() {
        return violations;
    }

    int repeats() {
        return repeats;
    }

    private void replay(Entry entry) {
        History history = histories[entry.message()];
        switch (entry.event()) {
            case OFFERED -> offered(entry, history);
            case REFUSED -> history.copies--;
            case STORED -> history.stored = true;
            case STARTED -> started(entry, history);
            case FAILED -> history.finished |= entry.attempt() == Plan.ATTEMPTS;
            case HANDLED -> history.finished = true;
        }
    }

    private void offered(Entry entry, History history) {
        history.copies++;
        if (history.offeredAt == 0) {
            history.offeredAt = entry.time();
            Plan.Route route = Plan.route(entry.message());
            if (route.ordered) {
                Integer before = lastOfKey.put(route + ":" + Plan.key(entry.message()), entry.message());
                history.predecessor = Objects.requireNonNullElse(before, -1);
            }
        }
    }

    private void started(Entry run, History history) {
        int message = run.message();
        if (history.predecessor >= 0 && !histories[history.predecessor].finished) {
            report(message, "started before its predecessor " + history.predecessor + " was settled");
        }
        if (Plan.route(message) == Plan.Route.TASKS
                && run.time() < history.offeredAt + plan.taskDelay(message).toMillis()) {
            report(message, "ran early");
        }
        if (run.attempt() <= history.lastAttempt) {
            repeats++;
            if (!isExcused(run, history)) {
                report(message, "was repeated with no fault to blame: " + history.lastStart + ", then " + run);
            }
        }
        history.lastStart = run;
        history.lastAttempt = Math.max(history.lastAttempt, run.attempt());
    }

    /** A worker that was frozen between taking a message and starting it makes the later of the two runs. */
    private boolean isExcused(Entry run, History history) {
        boolean sentTwiceWithoutId = history.copies > 1 && !Plan.route(run.message()).ordered;
        return sentTwiceWithoutId
                || strikes.stream()
                        .anyMatch(strike -> strike.excusesRepeatOf(history.lastStart) || strike.excusesRepeatOf(run));
    }

    private void checkEnd(int message, boolean dead) {
        History history = histories[message];
        if (!history.stored) {
            report(message, "was never confirmed");
        } else if (dead && !plan.isDoomed(message)) {
            report(message, "is a dead letter through no fault of its own");
        } else if (plan.isDoomed(message) ? !dead : !history.finished) {
            report(message, "is lost");
        }
    }

    private void report(int message, String what) {
        if (violations.size() < MOST_VIOLATIONS) {
            violations.add("Message " + message + " of " + Plan.route(message) + " " + what);
        }
    }
}
