package io.redismq.internal.feature.fanin;

import io.redismq.internal.spi.Demand;
import io.redismq.internal.spi.Fetched;
import io.redismq.internal.spi.Futures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Asks the branches at once, each for its share. Fractions carry over, so shares hold for a demand of one too. */
final class WeightedDraw implements Draw {

    private final Map<Branch, Integer> weights;
    private final Map<Branch, Double> credit = new HashMap<>();

    WeightedDraw(Map<Branch, Integer> weights) {
        this.weights = weights;
    }

    @Override
    public CompletableFuture<List<Fetched>> from(List<Branch> ready, Demand demand) {
        List<CompletableFuture<Fetched>> parts = new ArrayList<>();
        shares(ready, demand.count()).forEach((branch, count) -> {
            int bytes = (int) ((long) demand.bytes() * count / demand.count());
            parts.add(branch.fetch(demand.limitedTo(count, bytes)));
        });
        return Futures.all(parts)
                .thenApply(done -> parts.stream().map(CompletableFuture::join).toList());
    }

    private Map<Branch, Integer> shares(List<Branch> ready, int count) {
        double total = ready.stream().mapToDouble(this::weight).sum();
        Map<Branch, Integer> shares = new LinkedHashMap<>();
        int left = count;
        for (Branch branch : ready) {
            double share = count * weight(branch) / total;
            credit.merge(branch, share % 1, Double::sum);
            if (share >= 1) {
                shares.put(branch, (int) share);
                left -= (int) share;
            }
        }
        for (; left > 0; left--) {
            Branch owed =
                    Collections.max(ready, Comparator.comparingDouble(branch -> credit.getOrDefault(branch, 0.0)));
            credit.merge(owed, -1.0, Double::sum);
            shares.merge(owed, 1, Integer::sum);
        }
        return shares;
    }

    private double weight(Branch branch) {
        return weights.getOrDefault(branch, 1);
    }
}
