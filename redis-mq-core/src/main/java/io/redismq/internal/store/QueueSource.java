package io.redismq.internal.store;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.redismq.DeadLetter;
import io.redismq.QueueName;
import io.redismq.internal.redis.Doorbell;
import io.redismq.internal.redis.Keys;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Reply;
import io.redismq.internal.redis.Request;
import io.redismq.internal.redis.Script;
import io.redismq.internal.redis.Unpacker;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Demand;
import io.redismq.internal.spi.Fetched;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.Lease;
import io.redismq.internal.spi.Micros;
import io.redismq.internal.spi.Source;
import io.redismq.internal.spi.Tokens;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Consumes one shard of a list, a stream group or a task queue. The three differ only in their Lua. */
public final class QueueSource implements Source {

    private static final Duration POLL = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofMillis(250);

    private final Redis redis;
    private final Reading reading;
    private final QueueName queue;
    private final Keys keys;
    private final Script fetch;
    private final Script settle;
    private final Script renew;
    private final Recovery recovery;
    private final Doorbell bell;
    private final Presence presence;
    private final Supplier<CompletableFuture<Void>> agreement;
    private final @Nullable Sorter sorter;
    private volatile Runnable wake = () -> {};
    private volatile CompletableFuture<?> sorting = completedFuture(null);
    private volatile boolean contested;
    private boolean dueFirst = true;

    /**
     * @param agreement must succeed before anything is fetched
     * @param messageKeys finds the lane of each message on an ordered queue; null for any other
     */
    public QueueSource(
            Redis redis,
            Reading reading,
            Supplier<CompletableFuture<Void>> agreement,
            @Nullable Function<List<Delivery>, CompletableFuture<List<String>>> messageKeys) {
        Shard shard = reading.shard();
        this.redis = redis;
        this.reading = reading;
        this.agreement = agreement;
        queue = shard.queue();
        keys = reading.keys();
        fetch = Script.named("queue/fetch", shard.source());
        settle = Script.named("queue/settle", shard.source());
        renew = Script.named("queue/renew", shard.source());
        recovery = new Recovery(reading.lease());
        presence = new Presence(redis, reading, agreement);
        bell = new Doorbell(List.of(keys.name("source"), keys.name("state")), () -> wake.run());
        sorter = messageKeys == null ? null : new Sorter(redis, reading, messageKeys);
    }

    @Override
    public void open(Runnable wake) {
        this.wake = wake;
    }

    @Override
    public CompletableFuture<Void> join() {
        return reading.shard().isStream() ? presence.show() : completedFuture(null);
    }

    @Override
    public CompletableFuture<Fetched> fetch(Demand demand) {
        String token = Tokens.next();
        CompletableFuture<?> sorted = sorting;
        sorting = completedFuture(null);
        return sorted.thenCompose(done -> agreement.get())
                .thenCompose(agreed -> take(token, demand))
                .exceptionally(thrown -> {
                    recovery.fetchFailed(token, Futures.unwrap(thrown));
                    return Fetched.failed(thrown);
                });
    }

    @Override
    public CompletableFuture<Void> settle(List<Delivery> deliveries) {
        List<Settlement> settlements = Settlement.of(deliveries);
        return forLeases(settle, settlements.stream().map(Settlement::toRequest).toList())
                .whenComplete((reply, failure) -> {
                    if (failure != null) {
                        settlements.forEach(Settlement::unanswered);
                    }
                })
                .thenAccept(reply -> {
                    boolean rang = reply.flag();
                    settlements.forEach(settlement -> settlement.answered(reply.flag()));
                    if (rang) {
                        wake.run();
                    }
                });
    }

    @Override
    public CompletableFuture<Void> renew(List<Lease> leases) {
        long askedAt = System.nanoTime();
        List<Request> requests = leases.stream()
                .map(QueueLease.class::cast)
                .map(lease -> new Request().with("token", lease.token()).with("entryIds", lease.pendingIds()))
                .toList();
        return forLeases(renew, requests).thenAccept(reply -> {
            for (Lease lease : leases) {
                if (reply.flag()) {
                    lease.confirm(askedAt);
                } else {
                    lease.revoke();
                }
            }
        });
    }

    @Override
    public Duration patience() {
        return queue.kind() == QueueName.Kind.TASKS ? TaskStore.PATIENCE : PATIENCE;
    }

    @Override
    public boolean mayFetchAhead() {
        return !contested;
    }

    @Override
    public CompletableFuture<Void> close() {
        bell.close();
        Request request = recovery.addTo(reading.request(), System.nanoTime());
        return CompletableFuture.allOf(sorting, presence.end())
                .handle((sorted, failure) -> request)
                .thenCompose(farewell -> redis.call(reading.farewell().on(keys, farewell)))
                .thenAccept(reply -> {});
    }

    private CompletableFuture<Reply> forLeases(Script script, List<Request> leases) {
        return redis.call(script.on(keys, reading.request().with("leases", leases)))
                .whenComplete((reply, failure) -> {
                    if (failure != null) {
                        recovery.failed(Futures.unwrap(failure));
                    }
                });
    }

    private CompletableFuture<Fetched> take(String token, Demand demand) {
        long askedAt = System.nanoTime();
        Request request = recovery.addTo(reading.request(), askedAt)
                .with("token", token)
                .with("count", demand.count())
                .with("startable", queue.kind() == QueueName.Kind.TASKS ? demand.startable() : null)
                .with("bytes", demand.bytes())
                .with("suspect", demand.suspect())
                .with("dueFirst", dueFirst);
        return redis.call(fetch.on(keys, request), bell).thenApply(reply -> read(reply, token, askedAt));
    }

    private Fetched read(Reply reply, String token, long askedAt) {
        long now = reply.number();
        long waitMicros = reply.number();
        int needs = (int) reply.number();
        if (needs == 0) {
            // A message that needs more room keeps its turn, or the room made for it would always go to others.
            dueFirst = !dueFirst;
        }
        boolean suspects = reply.flag();
        int lost = (int) reply.number();
        recovery.fetched(askedAt, now, reply.flag());
        contested = reply.flag();
        List<Delivery> deliveries = members(token + "p", reply.bytesOrNull(), askedAt);
        List<Delivery> fresh = members(reply.text(), reply.bytesOrNull(), askedAt);
        List<DeadLetter> buried = oversize(reply.bytesOrNull(), now);
        reading.advance(now, fresh);
        long poll = bell.pollNanos(!deliveries.isEmpty() || !fresh.isEmpty(), POLL);
        long wait = waitMicros < 0 ? poll : Math.min(poll, untilDue(waitMicros, askedAt));
        var fetched = new Fetched(deliveries, wait, needs, suspects, buried, lost, null);
        if (sorter == null || fresh.isEmpty()) {
            deliveries.addAll(fresh);
            return fetched;
        }
        // The next fetch waits for the sort, and what this one brought runs meanwhile.
        sorting = sorter.sort(fresh);
        return fetched.withWait(0);
    }

    /** Counted from the request, so that the next one reaches Redis at the due time and not a round trip after it. */
    private static long untilDue(long waitMicros, long askedAt) {
        return waitMicros == 0
                ? 0
                : Math.max(1, TimeUnit.MICROSECONDS.toNanos(waitMicros) - (System.nanoTime() - askedAt));
    }

    private List<Delivery> members(String token, byte @Nullable [] copy, long askedAt) {
        return copy == null ? new ArrayList<>() : QueueLease.members(this, reading, token, copy, askedAt);
    }

    private List<DeadLetter> oversize(byte @Nullable [] notices, long now) {
        if (notices == null) {
            return List.of();
        }
        var in = new Unpacker(notices);
        List<DeadLetter> letters = new ArrayList<>();
        for (int left = in.array(); left > 0; left--) {
            in.array();
            letters.add(new DeadLetter(
                    in.text(),
                    queue,
                    in.text(),
                    null,
                    Map.of(),
                    new byte[0],
                    Map.of(),
                    in.text(),
                    "",
                    0,
                    Micros.toInstant(now)));
        }
        return letters;
    }
}
