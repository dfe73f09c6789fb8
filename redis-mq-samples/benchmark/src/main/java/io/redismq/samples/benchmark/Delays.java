package io.redismq.samples.benchmark;

import com.google.common.math.Quantiles;
import io.redismq.samples.benchmark.Figure.Acks;
import java.util.ArrayList;
import java.util.List;

/** Collects how long after its time each message reached its handler. */
final class Delays {

    /** The median of the runs' percentiles, and how many messages of any run came before their time. */
    record Summary(Figure p50, Figure p99, long early) {}

    interface Trial {
        void run(boolean warmUp) throws Exception;
    }

    private final List<Long> nanos = new ArrayList<>();

    synchronized void add(long delayNanos) {
        nanos.add(delayNanos);
    }

    synchronized void clear() {
        nanos.clear();
    }

    synchronized long count() {
        return nanos.size();
    }

    /** In milliseconds. */
    synchronized double percentile(int percent) {
        return Quantiles.percentiles().index(percent).compute(nanos) / 1e6;
    }

    private synchronized long early() {
        return nanos.stream().filter(delay -> delay < 0).count();
    }

    Summary summarize(Bench bench, String name, Acks acks, Trial trial) throws Exception {
        trial.run(true);
        double[] p50 = new double[bench.small ? 1 : Bench.RUNS];
        double[] p99 = new double[p50.length];
        long early = early();
        for (int run = 0; run < p50.length; run++) {
            clear();
            trial.run(false);
            p50[run] = percentile(50);
            p99[run] = percentile(99);
            early += early();
        }
        return new Summary(
                new Figure(name + ", p50", Quantiles.median().compute(p50), "ms", acks, null),
                new Figure(name + ", p99", Quantiles.median().compute(p99), "ms", acks, null),
                early);
    }
}
