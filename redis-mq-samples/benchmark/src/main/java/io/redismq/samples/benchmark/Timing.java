package io.redismq.samples.benchmark;

import static io.redismq.samples.benchmark.Goal.atLeast;
import static io.redismq.samples.benchmark.Goal.atMost;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.lettuce.core.ScriptOutputType;
import io.redismq.Task;
import io.redismq.TaskQueue;
import io.redismq.samples.benchmark.Bench.Size;
import io.redismq.samples.benchmark.Figure.Acks;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Delayed tasks: how fast a burst drains, and how late each task runs. */
final class Timing {

    private static final int BURST = 100_000;
    private static final int CROWD = 1_000_000;
    private static final int PER_MILLISECOND = 2;
    private static final int SPREAD_COUNT = 5000 * PER_MILLISECOND;

    private final Bench bench;
    private final Delays lateness = new Delays();
    private long leadMillis = 600;

    private Timing(Bench bench) {
        this.bench = bench;
    }

    static Figure dueAtOnce(Bench bench, int concurrency) throws Exception {
        return new Drain("100,000 due tasks, concurrency " + concurrency, Backlog.TASKS)
                .settings("concurrency=" + concurrency)
                .exactly(BURST)
                .on(bench);
    }

    static void tasks(Bench bench) throws Exception {
        Figure events = new Timing(bench).burst("key expiry events", Timer::expiryEvents, BURST);
        // Its cost per task grows with the queue, so the smaller burst favours it; the full one takes minutes.
        bench.report.show(new Timing(bench).burst("Redisson delayed queue, only 3,000 due", Timer::redisson, 3000));
        for (int concurrency : new int[] {4, 32}) {
            Figure ours = dueAtOnce(bench, concurrency);
            bench.report.compare(ours, events, atLeast(2));
            double longest = requireNonNull(ours.cost()).longestMillis();
            bench.report.show(Figure.of("longest script, concurrency " + concurrency, longest, "ms"), atMost(10));
        }
    }

    static void lateness(Bench bench) throws Exception {
        bench.report.note("10,000 tasks fall due over 5 s. A crowd is a million TTL keys and a million far-off tasks.");
        bench.redis().flushall();
        new Timing(bench).expiryEvents("key expiry events");
        Delays.Summary redisson = new Timing(bench).spread("Redisson delayed queue", Timer::redisson, Acks.NO);
        new Timing(bench).ours("task listener", redisson);

        crowd(bench);
        new Timing(bench).ours("task listener in a crowd", redisson);
        new Timing(bench).expiryEvents("key expiry events in a crowd");
    }

    private Figure burst(String name, BiFunction<Bench, Consumer<String>, Timer> kind, int size) throws Exception {
        try (Timer timer = kind.apply(bench, this::fired)) {
            return bench.rate(name, Acks.NO, Size.exactly(size), count -> {
                schedule(timer, count, Integer.MAX_VALUE);
                return bench.time(count, () -> Bench.await(count, lateness::count));
            });
        }
    }

    private void ours(String name, Delays.Summary peer) throws Exception {
        Delays.Summary ours = spread(name, Timer::ours, Acks.YES);
        bench.report.compare(ours.p50(), peer.p50());
        bench.report.compare(ours.p99(), peer.p99(), atMost(1));
        bench.report.show(Figure.of(name + ", run early", (double) ours.early(), "tasks"), atMost(0));
    }

    private Delays.Summary spread(String name, BiFunction<Bench, Consumer<String>, Timer> kind, Acks acks)
            throws Exception {
        try (Timer timer = kind.apply(bench, this::fired)) {
            return lateness.summarize(bench, name, acks, warmUp -> {
                int count = bench.scaled(SPREAD_COUNT);
                schedule(timer, count, warmUp ? 5 * PER_MILLISECOND : PER_MILLISECOND);
                Bench.await(count, lateness::count);
            });
        }
    }

    /** Events may take hours in a crowd, so this is one run that counts those that came. */
    private void expiryEvents(String name) {
        int count = bench.scaled(SPREAD_COUNT);
        try (Timer timer = Timer.expiryEvents(bench, this::fired)) {
            schedule(timer, count, PER_MILLISECOND);
            Bench.sleep(Duration.ofMillis(count / PER_MILLISECOND + 1000));
        }
        double share = 100.0 * lateness.count() / count;
        bench.report.show(new Figure(name + ", arrived 1 s after the last", share, "%", Acks.NO, null));
        if (lateness.count() > 0) {
            bench.report.show(new Figure(name + ", p99 of those", lateness.percentile(99), "ms", Acks.NO, null));
        }
    }

    /** Returns when the first task falls due. If scheduling took longer than that, it starts again further ahead. */
    private void schedule(Timer timer, int count, int perMillisecond) {
        while (true) {
            lateness.clear();
            long first = System.currentTimeMillis() + leadMillis;
            for (List<Integer> ids : Backlog.chunks(count, 1000)) {
                timer.scheduler().accept(Lists.transform(ids, id -> Timer.task(id, first + id / perMillisecond)));
            }
            long left = first - System.currentTimeMillis();
            if (left > 0) {
                Bench.sleep(Duration.ofMillis(left));
                return;
            }
            leadMillis = 2 * leadMillis - left;
            Bench.sleep(Duration.ofMillis(leadMillis + count / perMillisecond));
        }
    }

    private void fired(String task) {
        lateness.add(Duration.between(Timer.due(task), Instant.now()).toNanos());
    }

    private static void crowd(Bench bench) {
        String setAll = "for i = ARGV[1], ARGV[2] do redis.call('SET', 'cache:' .. i, '', 'EX', 86400) end";
        try (var application = Application.of(bench)) {
            TaskQueue tasks = application.mq().tasks(Backlog.KEY);
            for (List<Integer> ids : Backlog.chunks(bench.scaled(CROWD), 10_000)) {
                String last = ids.get(ids.size() - 1).toString();
                bench.redis()
                        .eval(
                                setAll,
                                ScriptOutputType.VALUE,
                                new String[0],
                                ids.get(0).toString(),
                                last);
                tasks.scheduleAll(Lists.transform(ids, id -> Task.of("far" + id, "", Duration.ofDays(1))));
            }
        }
    }
}
