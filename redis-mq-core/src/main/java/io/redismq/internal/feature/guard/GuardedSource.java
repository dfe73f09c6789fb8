package io.redismq.internal.feature.guard;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Lists;
import io.redismq.IdempotencyGuard.State;
import io.redismq.ListenerSettings;
import io.redismq.QueueName;
import io.redismq.internal.feature.guard.GuardScope.Held;
import io.redismq.internal.redis.Call;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Demand;
import io.redismq.internal.spi.Fetched;
import io.redismq.internal.spi.ForwardingSource;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.Lease;
import io.redismq.internal.spi.Outcome;
import io.redismq.internal.spi.Source;
import io.redismq.internal.spi.Tokens;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Claims the idempotency keys of a whole fetch in one round trip, renews them with the lease, and completes them
 * before the ack. Only a finished key permits an ack without a run.
 */
final class GuardedSource extends ForwardingSource {

    private static final Outcome IN_PROGRESS_ELSEWHERE = new Outcome.Defer(Duration.ofMillis(500));

    private final Redis redis;
    private final Executor workers;
    private final ListenerSettings settings;
    private final Function<Delivery, String> keys;
    private final Function<QueueName, GuardScope> scopes;
    private final Map<Delivery, Held> claims = new ConcurrentHashMap<>();

    GuardedSource(
            Source inner,
            Redis redis,
            Executor workers,
            ListenerSettings settings,
            Function<Delivery, String> keys,
            Function<QueueName, GuardScope> scopes) {
        super(inner);
        this.redis = redis;
        this.workers = workers;
        this.settings = settings;
        this.keys = keys;
        this.scopes = scopes;
    }

    @Override
    public CompletableFuture<Fetched> fetch(Demand demand) {
        return inner.fetch(demand)
                .thenCompose(fetched -> fetched.deliveries().isEmpty()
                        ? completedFuture(fetched)
                        // Finding a key decodes the payload, which runs users' code.
                        : completedFuture(fetched.deliveries())
                                .thenComposeAsync(deliveries -> perScope(deliveries, this::begin), workers)
                                .handle((begun, failure) -> failure == null ? fetched : unclaimed(fetched, failure)));
    }

    @Override
    public CompletableFuture<Void> settle(List<Delivery> deliveries) {
        Map<Boolean, List<Delivery>> handled = deliveries.stream()
                .filter(claims::containsKey)
                .collect(Collectors.partitioningBy(delivery -> delivery.outcome() == Outcome.Done.HANDLED));
        Duration retention = settings.idempotency().retention();
        return CompletableFuture.allOf(
                        end(requireNonNull(handled.get(true)), (scope, held) -> scope.complete(held, retention)),
                        end(requireNonNull(handled.get(false)), GuardScope::release))
                .thenCompose(ended -> inner.settle(deliveries));
    }

    @Override
    public CompletableFuture<Void> renew(List<Lease> leases) {
        Set<Lease> renewed = Set.copyOf(leases);
        List<Delivery> running = claims.keySet().stream()
                .filter(delivery -> renewed.contains(delivery.lease()))
                .toList();
        return CompletableFuture.allOf(
                perScope(running, (scope, some) -> redis.call(scope.renew(held(some), settings.lease()))),
                inner.renew(leases));
    }

    private CompletableFuture<?> begin(GuardScope scope, List<Delivery> deliveries) {
        List<Delivery> keyed = new ArrayList<>(deliveries.size());
        List<String> found = new ArrayList<>(deliveries.size());
        for (Delivery delivery : deliveries) {
            if (delivery.isLethal()) {
                continue;
            }
            try {
                found.add(keys.apply(delivery));
                keyed.add(delivery);
            } catch (Throwable unreadable) {
                delivery.decide(Outcome.Dead.from(unreadable));
            }
        }
        if (keyed.isEmpty()) {
            return completedFuture(null);
        }
        String owner = Tokens.next();
        // Noted first, so that claims are released even if the reply is lost.
        for (int i = 0; i < keyed.size(); i++) {
            claims.put(keyed.get(i), new Held(found.get(i), owner));
        }
        return redis.call(scope.begin(found, owner, claimTime(keyed))).thenAccept(reply -> {
            Iterator<Delivery> asked = keyed.iterator();
            for (State state : GuardScope.states(reply)) {
                Delivery delivery = asked.next();
                if (state != State.ACQUIRED) {
                    claims.remove(delivery);
                    delivery.decide(state == State.DONE ? Outcome.Done.DUPLICATE : IN_PROGRESS_ELSEWHERE);
                }
            }
        });
    }

    /** Ends just before the lease. A redelivery that met the claim would be deferred, which forgets its crashes. */
    private Duration claimTime(List<Delivery> fetched) {
        long elapsed = System.nanoTime() - fetched.get(0).lease().fetchedAt();
        return settings.lease().minus(settings.lease().dividedBy(20)).minusNanos(elapsed);
    }

    private static Fetched unclaimed(Fetched fetched, Throwable failure) {
        fetched.deliveries().stream()
                .filter(delivery -> delivery.outcome() == null)
                .forEach(delivery -> delivery.decide(Outcome.GiveBack.UNSTARTED));
        return fetched.withFailure(failure);
    }

    private CompletableFuture<Void> end(List<Delivery> deliveries, BiFunction<GuardScope, List<Held>, Call> verb) {
        return perScope(
                deliveries,
                (scope, some) -> redis.call(verb.apply(scope, held(some))).thenRun(() -> some.forEach(claims::remove)));
    }

    private List<Held> held(List<Delivery> deliveries) {
        // A renewal may meet a claim that a settle has just ended; an owner of none changes nothing.
        return deliveries.stream()
                .map(delivery -> claims.getOrDefault(delivery, new Held("", "")))
                .toList();
    }

    private CompletableFuture<Void> perScope(
            List<Delivery> deliveries, BiFunction<GuardScope, List<Delivery>, CompletableFuture<?>> action) {
        List<CompletableFuture<?>> calls = new ArrayList<>();
        deliveries.stream()
                .collect(Collectors.groupingBy(delivery -> delivery.lease().queue()))
                .forEach((queue, some) -> Lists.partition(some, Demand.MAX_COUNT)
                        .forEach(part -> calls.add(action.apply(scopes.apply(queue), part))));
        return Futures.all(calls);
    }
}
