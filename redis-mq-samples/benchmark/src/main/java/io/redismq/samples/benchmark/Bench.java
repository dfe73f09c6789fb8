package io.redismq.samples.benchmark;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lettuce.core.api.sync.RedisCommands;
import io.redismq.samples.benchmark.Figure.Cost;
import io.redismq.test.RedisDeployment;
import io.redismq.test.RedisServer;
import java.io.IOException;
import java.io.StringReader;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** One Redis, and the method by which every row is measured on it. */
final class Bench implements AutoCloseable {

    /** Prepares {@code count} messages on an empty Redis, {@linkplain #time times} them, and checks that all arrived. */
    interface Trial {
        Run run(int count) throws Exception;
    }

    interface Work {
        void run() throws Exception;
    }

    record Run(double rate, Cost cost) {}

    /** How many messages a run may take: a multiple of {@code step}, so that all threads get an equal share. */
    record Size(int step, int max) {

        static Size exactly(int count) {
            return new Size(count, count);
        }

        /** Keeps what waits in Redis to about 400 MB. */
        static Size of(int step, int payloadBytes) {
            return new Size(step, 400_000_000 / (payloadBytes + 30));
        }

        int near(double count) {
            return step * Math.max(1, Math.min((int) Math.ceil(count / step), max / step));
        }
    }

    static final int RUNS = 3;
    private static final double SECONDS_PER_RUN = 0.5;
    private static final Duration LONGEST_WARM_UP = Duration.ofSeconds(6);
    private static final int SMALL_COUNT = 256;
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    // Outlives the runs, so that none pays for starting threads.
    private static final ExecutorService POOL = Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setDaemon(true).build());

    final RedisServer server;
    /** What the measured clients connect to: the server, or a proxy in front of it. */
    final RedisDeployment route;

    final Report report;
    final boolean small;
    final Peers peers;
    private final Map<String, Figure> measured = new HashMap<>();

    Bench(RedisServer server, RedisDeployment route, Report report, boolean small) {
        this.server = server;
        this.route = route;
        this.report = report;
        this.small = small;
        this.peers = new Peers(this);
        redis().configSet(Map.of("slowlog-log-slower-than", "1000"));
        redis().configSet(Map.of("slowlog-max-len", "10000"));
    }

    RedisCommands<String, String> redis() {
        return server.commands();
    }

    int scaled(int count) {
        return small ? Math.min(count, SMALL_COUNT) : count;
    }

    /** Suites share their baselines, so each name is measured only once. */
    Figure once(String name, Callable<Figure> measurement) throws Exception {
        if (!measured.containsKey(name)) {
            measured.put(name, measurement.call());
        }
        return requireNonNull(measured.get(name));
    }

    /** Warms up, then takes the median of three runs. */
    Figure rate(String name, Figure.Acks acks, Size size, Trial trial) throws Exception {
        int count = small ? scaled(size.step()) : warmUp(size, trial);
        List<Run> runs = new ArrayList<>();
        while (runs.size() < (small ? 1 : RUNS)) {
            runs.add(fresh(trial, count));
        }
        runs.sort(Comparator.comparingDouble(Run::rate));
        Run median = runs.get(runs.size() / 2);
        double longest = runs.stream()
                .mapToDouble(run -> run.cost().longestMillis())
                .max()
                .orElseThrow();
        var cost = new Cost(median.cost().redisMicros(), median.cost().clientMicros(), longest);
        return new Figure(name, median.rate(), Figure.RATE, acks, cost);
    }

    /**
     * Runs until the runs are long enough and the JIT compiler has gone quiet, and returns their size. On few cores
     * the compiler takes seconds, and a fixed warm-up would penalise whoever goes first or has the deepest stack.
     */
    private int warmUp(Size size, Trial trial) throws Exception {
        CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
        Stopwatch total = Stopwatch.createStarted();
        int count = size.step();
        while (true) {
            long compiledBefore = jit.getTotalCompilationTime();
            Stopwatch watch = Stopwatch.createStarted();
            int enough = size.near(fresh(trial, count).rate() * SECONDS_PER_RUN);
            boolean quiet = jit.getTotalCompilationTime() - compiledBefore
                    < watch.elapsed().toMillis() / 10;
            if (count >= 0.7 * enough && (quiet || total.elapsed().compareTo(LONGEST_WARM_UP) > 0)) {
                return enough;
            }
            count = enough;
        }
    }

    private Run fresh(Trial trial, int count) throws Exception {
        redis().flushall();
        return trial.run(count);
    }

    Run time(int count, Work work) throws Exception {
        redis().slowlogReset();
        double redisBefore = redisSeconds();
        Duration clientBefore = clientTime();
        long start = System.nanoTime();
        work.run();
        long nanos = System.nanoTime() - start;
        double clientMicros = clientTime().minus(clientBefore).toNanos() / 1e3;
        double redisMicros = (redisSeconds() - redisBefore) * 1e6;
        long longestMicros = redis().slowlogGet(10_000).stream()
                .mapToLong(entry -> (Long) ((List<?>) entry).get(2))
                .max()
                .orElse(0);
        return new Run(count * 1e9 / nanos, new Cost(redisMicros / count, clientMicros / count, longestMicros / 1e3));
    }

    Properties info() throws IOException {
        var info = new Properties();
        info.load(new StringReader(redis().info("all")));
        return info;
    }

    double info(String field) throws IOException {
        return Double.parseDouble(info().getProperty(field));
    }

    private double redisSeconds() throws IOException {
        return info("used_cpu_user") + info("used_cpu_sys");
    }

    private static Duration clientTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    static void await(long count, LongSupplier arrived) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (arrived.getAsLong() < count && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(1_000_000);
        }
        expect(count, arrived.getAsLong(), "messages");
    }

    static void expect(long expected, long actual, String what) {
        checkState(actual == expected, "Expected %s %s, but found %s", expected, what, actual);
    }

    static void sleep(Duration duration) {
        Uninterruptibles.sleepUninterruptibly(duration);
    }

    /** Runs the work on that many threads, and returns when all have finished. */
    static void inParallel(int threads, Work work) throws Exception {
        Callable<Boolean> task = () -> {
            work.run();
            return true;
        };
        for (Future<Boolean> result : POOL.invokeAll(Collections.nCopies(threads, task))) {
            result.get();
        }
    }

    @Override
    public void close() {
        peers.close();
    }
}
