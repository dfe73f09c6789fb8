package io.redismq.internal.store;

import static java.util.Objects.requireNonNull;

import io.redismq.QueueName;
import io.redismq.internal.redis.Request;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Outcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The outcomes that one settle brings for one lease, in the form that the script takes. */
final class Settlement {

    private final QueueLease lease;
    private final boolean tasks;
    private final List<QueueDelivery> members = new ArrayList<>();
    private final List<Request> changes = new ArrayList<>();
    private final List<String> entryIds = new ArrayList<>();
    private final List<String> finished = new ArrayList<>();
    private final List<byte[]> generations = new ArrayList<>();
    private final List<String> laneFields = new ArrayList<>();
    private final List<String> laneKeys = new ArrayList<>();
    private int handled;
    private int failed;

    private Settlement(QueueLease lease) {
        this.lease = lease;
        this.tasks = lease.queue().kind() == QueueName.Kind.TASKS;
    }

    /** Groups the deliveries by lease, oldest lease first, so that given-back messages keep their order. */
    static List<Settlement> of(List<Delivery> deliveries) {
        Map<QueueLease, Settlement> byLease = new HashMap<>(4);
        Settlement current = null;
        for (Delivery delivery : deliveries) {
            var member = (QueueDelivery) delivery;
            if (current == null || current.lease != member.lease()) {
                current = byLease.computeIfAbsent(member.lease(), Settlement::new);
            }
            current.add(member);
        }
        List<Settlement> settlements = new ArrayList<>(byLease.values());
        settlements.sort((a, b) -> Long.signum(a.lease.fetchedAt() - b.lease.fetchedAt()));
        return settlements;
    }

    Request toRequest() {
        acknowledge(lease.freedAnchorId());
        return new Request()
                .with("token", lease.token())
                .with("marks", lease.marks())
                .with("lastRecorded", lease.lastRecorded())
                .with("changes", changes)
                .with("handled", handled == 0 ? null : handled)
                .with("failed", failed == 0 ? null : failed)
                .with("entryIds", unlessEmpty(entryIds))
                .with("finished", unlessEmpty(finished))
                .with("generations", unlessEmpty(generations))
                .with("laneFields", unlessEmpty(laneFields))
                .with("laneKeys", unlessEmpty(laneKeys));
    }

    void answered(boolean owned) {
        if (owned) {
            lease.recorded(members.get(members.size() - 1).index());
        } else {
            lease.revoke();
        }
        var answer = owned || lease.isInDoubt() ? Delivery.Answer.RECORDED : Delivery.Answer.DISOWNED;
        members.forEach(member -> member.answer(answer));
    }

    void unanswered() {
        lease.doubt();
    }

    private void add(QueueDelivery member) {
        members.add(member);
        lease.mark(member.index());
        acknowledge(lease.pendingId(member.index()));
        Outcome outcome = requireNonNull(member.outcome());
        if (outcome instanceof Outcome.Done) {
            handled++;
            finish(member);
        } else if (outcome instanceof Outcome.Dead dead) {
            failed++;
            change(member, member.afterRun(1)).with("cause", dead.cause()).with("stackTrace", dead.stackTrace());
            finish(member);
        } else if (outcome instanceof Outcome.Retry retry) {
            failed++;
            change(member, member.afterRun(1)).with("delay", retry.delay());
        } else if (outcome instanceof Outcome.Defer defer) {
            change(member, member.afterRun(0)).with("delay", defer.delay());
        } else if (lease.isParked() || lease.isFreshEntries()) {
            change(member, member.stored());
        } else {
            change(member).with("item", member.stored().body());
        }
    }

    private void acknowledge(@Nullable String entryId) {
        if (entryId != null) {
            entryIds.add(entryId);
        }
    }

    private void finish(QueueDelivery member) {
        if (!lease.isParked()) {
            return;
        }
        finished.add(member.field());
        if (tasks) {
            generations.add(member.stored().generation());
        }
        if (!member.stored().key().isEmpty()) {
            laneFields.add(member.field());
            laneKeys.add(member.stored().key());
        }
    }

    private Request change(QueueDelivery member, StoredRecord stored) {
        return change(member).with("record", stored.toBytes()).with("generation", tasks ? stored.generation() : null);
    }

    private Request change(QueueDelivery member) {
        var change = new Request().with("index", member.index()).with("field", member.field());
        changes.add(change);
        return change;
    }

    private static @Nullable List<?> unlessEmpty(List<?> list) {
        return list.isEmpty() ? null : list;
    }
}
