package io.redismq.internal.feature.fanin;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Demand;
import io.redismq.internal.spi.Fetched;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.Lease;
import io.redismq.internal.spi.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads several sources as one. Outcomes and renewals go straight to where each lease came from. */
public final class FanIn implements Source {

    private final List<Branch> branches;
    private final Draw draw;

    private FanIn(List<Source> sources, Function<List<Branch>, Draw> draw) {
        this.branches = sources.stream().map(Branch::new).toList();
        this.draw = draw.apply(branches);
    }

    /** A later source is read only while the earlier ones have nothing. */
    public static Source strict(List<Source> sources) {
        return sources.size() == 1 ? sources.get(0) : new FanIn(sources, branches -> new StrictDraw());
    }

    /** Sources with a backlog share the demand by weight. With no weights, they share it evenly. */
    public static Source weighted(List<Source> sources, List<Integer> weights) {
        return sources.size() == 1
                ? sources.get(0)
                : new FanIn(
                        sources,
                        branches -> new WeightedDraw(IntStream.range(0, weights.size())
                                .boxed()
                                .collect(Collectors.toMap(branches::get, weights::get))));
    }

    @Override
    public void open(Runnable wake) {
        branches.forEach(branch -> branch.open(wake));
    }

    @Override
    public CompletableFuture<Void> join() {
        return Futures.all(
                branches.stream().map(branch -> branch.source().join()).toList());
    }

    @Override
    public CompletableFuture<Fetched> fetch(Demand demand) {
        List<Branch> asked = choose(demand);
        return asked.isEmpty()
                ? completedFuture(merge(List.of()))
                : draw.from(asked, demand).thenApply(this::merge);
    }

    @Override
    public CompletableFuture<Void> settle(List<Delivery> deliveries) {
        return route(deliveries, delivery -> delivery.lease().origin(), Source::settle);
    }

    @Override
    public CompletableFuture<Void> renew(List<Lease> leases) {
        return route(leases, Lease::origin, Source::renew);
    }

    @Override
    public Duration patience() {
        return branches.get(0).source().patience();
    }

    @Override
    public CompletableFuture<Void> close() {
        return Futures.all(
                branches.stream().map(branch -> branch.source().close()).toList());
    }

    /** A suspect, or a message too large for a share of the bytes, gets the whole fetch. */
    private List<Branch> choose(Demand demand) {
        long now = System.nanoTime();
        Predicate<Branch> special = branch -> demand.suspect()
                ? branch.last().suspectWaiting()
                : branch.last().needsBytes() > 0;
        List<Branch> alone = branches.stream().filter(special).limit(1).toList();
        return demand.suspect() || !alone.isEmpty()
                ? alone
                : branches.stream().filter(branch -> branch.waitNanos(now) == 0).toList();
    }

    private Fetched merge(List<Fetched> parts) {
        long now = System.nanoTime();
        List<Fetched> states = branches.stream().map(Branch::last).toList();
        List<Delivery> deliveries = new ArrayList<>();
        parts.forEach(part -> deliveries.addAll(part.deliveries()));
        return new Fetched(
                deliveries,
                branches.stream()
                        .mapToLong(branch -> branch.waitNanos(now))
                        .min()
                        .orElseThrow(),
                states.stream().mapToInt(Fetched::needsBytes).max().orElseThrow(),
                states.stream().anyMatch(Fetched::suspectWaiting),
                parts.stream().flatMap(part -> part.buried().stream()).toList(),
                parts.stream().mapToInt(Fetched::lost).sum(),
                states.stream()
                        .flatMap(state -> Stream.ofNullable(state.failure()))
                        .findFirst()
                        .orElse(null));
    }

    private static <T> CompletableFuture<Void> route(
            List<T> items, Function<T, Source> origin, BiFunction<Source, List<T>, CompletableFuture<Void>> verb) {
        return Futures.all(items.stream().collect(Collectors.groupingBy(origin)).entrySet().stream()
                .map(share -> Futures.attempt(() -> verb.apply(share.getKey(), share.getValue())))
                .toList());
    }
}
