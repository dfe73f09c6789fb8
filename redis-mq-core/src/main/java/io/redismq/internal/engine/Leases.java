package io.redismq.internal.engine;

import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Demand;
import io.redismq.internal.spi.Lease;
import io.redismq.internal.spi.RedisFailure;
import io.redismq.internal.spi.Source;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The leases in hand, renewed from a third of their time on until all their members are settled. */
final class Leases {

    private final Source source;
    private final Coordinator coordinator;
    private final Reporter reporter;
    private final long duration;
    private final Map<Lease, Integer> unsettled = new LinkedHashMap<>();
    private boolean renewing;
    private long notBefore = System.nanoTime();

    Leases(Source source, Coordinator coordinator, Reporter reporter, Duration duration) {
        this.source = source;
        this.coordinator = coordinator;
        this.reporter = reporter;
        this.duration = duration.toNanos();
    }

    void hold(List<Delivery> deliveries) {
        count(deliveries, 1);
    }

    void release(List<Delivery> deliveries) {
        count(deliveries, -1);
    }

    boolean isEmpty() {
        return unsettled.isEmpty();
    }

    boolean holds(Lease lease) {
        return unsettled.containsKey(lease);
    }

    /** Whether any lease in hand is still in its first term. */
    boolean anyRecent(long now) {
        return unsettled.keySet().stream().anyMatch(lease -> isRecent(lease, now));
    }

    boolean isRecent(Lease lease, long now) {
        return now - lease.fetchedAt() < duration;
    }

    void renewIfDue(long now) {
        if (renewing || now - notBefore < 0) {
            return;
        }
        notBefore = now + duration / 20;
        List<Lease> due = unsettled.keySet().stream()
                .filter(lease -> !lease.isRevoked() && now - lease.confirmedAt() > duration / 3)
                .limit(Demand.MAX_COUNT)
                .toList();
        if (due.isEmpty()) {
            return;
        }
        renewing = true;
        coordinator.whenDone(() -> source.renew(due), failure -> {
            renewing = false;
            reporter.verbEnded(Tally.Verb.RENEW, failure);
            if (failure != null || due.size() == Demand.MAX_COUNT) {
                notBefore = now + (failure == null ? 0 : Math.min(duration / 20, RedisFailure.RETRY_AFTER.toNanos()));
            }
        });
    }

    /** Neighbours mostly share a lease, so the map is touched once for each run of them. */
    private void count(List<Delivery> deliveries, int sign) {
        int start = 0;
        for (int i = 1; i <= deliveries.size(); i++) {
            Lease lease = deliveries.get(start).lease();
            if (i == deliveries.size() || !deliveries.get(i).lease().equals(lease)) {
                unsettled.merge(lease, sign * (i - start), (held, change) -> held + change == 0 ? null : held + change);
                start = i;
            }
        }
    }
}
