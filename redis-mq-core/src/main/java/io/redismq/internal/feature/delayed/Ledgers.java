package io.redismq.internal.feature.delayed;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Request;
import io.redismq.internal.redis.Script;
import io.redismq.internal.spi.RedisFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The ledgers that this instance looks after: those of its listeners' codes, and of the keys it has seen. */
final class Ledgers {

    private static final Script UPDATE = Script.named("feature/delayed/ledger-update");
    private static final long LONGEST_WAIT = Duration.ofSeconds(1).toNanos();

    private final Redis redis;
    private final TaskKeys keys;
    private final Map<Integer, Long> nextVisit = new ConcurrentHashMap<>();
    private final Multiset<Integer> listened = ConcurrentHashMultiset.create();

    Ledgers(Redis redis, TaskKeys keys) {
        this.redis = redis;
        this.keys = keys;
    }

    /** Until the returned action is called. */
    Runnable listen(int code) {
        listened.add(code);
        nextVisit.put(code, System.nanoTime());
        return () -> listened.remove(code);
    }

    List<Integer> dueForVisit() {
        long now = System.nanoTime();
        return nextVisit.entrySet().stream()
                .filter(visit -> visit.getValue() - now <= 0)
                .map(Map.Entry::getKey)
                .toList();
    }

    Duration untilNextVisit() {
        long now = System.nanoTime();
        return Duration.ofNanos(nextVisit.values().stream()
                .mapToLong(at -> Math.max(0, at - now))
                .min()
                .orElse(LONGEST_WAIT));
    }

    /** Records the reports, and returns the values whose keys are due or must be read again. */
    CompletableFuture<Visit> visit(int code, List<Request> reports) {
        nextVisit.put(code, System.nanoTime() + RedisFailure.RETRY_AFTER.toNanos());
        return redis.call(UPDATE.on(keys.ledgerOf(code), new Request().with("reports", reports)))
                .thenApply(reply -> {
                    long waitNanos = Math.min(TimeUnit.MICROSECONDS.toNanos(reply.number()), LONGEST_WAIT);
                    boolean inUse = reply.flag();
                    nextVisit.compute(
                            code,
                            (same, before) -> inUse || listened.contains(code) ? System.nanoTime() + waitNanos : null);
                    var visit = new Visit(new ArrayList<>(), new ArrayList<>());
                    for (long outdated = reply.number(); outdated > 0; outdated--) {
                        visit.outdated().add(new TaskName(code, reply.text()));
                    }
                    while (reply.hasNext()) {
                        visit.due().add(new TaskName(code, reply.text()));
                    }
                    return visit;
                });
    }

    /**
     * @param outdated keys whose report lost to a later one that says otherwise
     * @param due keys whose TTL should have ended
     */
    record Visit(List<TaskName> outdated, List<TaskName> due) {}
}
