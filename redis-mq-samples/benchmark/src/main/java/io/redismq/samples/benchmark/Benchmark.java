package io.redismq.samples.benchmark;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import io.redismq.test.RedisServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs the suites that the arguments name: the headline suites if there are none, or {@code all}. With
 * {@code --small} each row runs once on a few messages, which shows that it works and measures nothing.
 */
public final class Benchmark {

    private interface Suite {
        void run(Bench bench) throws Exception;
    }

    static final List<String> HEADLINE = List.of("list", "stream", "tasks", "features", "sending");

    private static final Map<String, Suite> SUITES = ImmutableMap.<String, Suite>builder()
            .put("list", Consuming::list)
            .put("stream", Consuming::stream)
            .put("tasks", Timing::tasks)
            .put("features", Consuming::features)
            .put("sending", Sending::sending)
            .put("singly", Sending::singly)
            .put("options", Sending::options)
            .put("scheduling", Sending::scheduling)
            .put("outbox", Sending::outbox)
            .put("interfaces", Variations::interfaces)
            .put("meters", Variations::meters)
            .put("payloads", Variations::payloads)
            .put("concurrency", Variations::concurrency)
            .put("handlers", Variations::handlers)
            .put("aof", Variations::appendOnly)
            .put("network", Variations::network)
            .put("lateness", Timing::lateness)
            .put("latency", Idling::latency)
            .put("idle", Idling::manyListeners)
            .put("scale", Sizing::scale)
            .put("heap", Sizing::heap)
            .put("memory", Sizing::memory)
            .buildOrThrow();

    private Benchmark() {}

    public static void main(String[] args) throws Exception {
        List<String> names = new ArrayList<>(List.of(args));
        boolean small = names.remove("--small");
        List<String> suites = names.isEmpty() ? HEADLINE : names.contains("all") ? List.copyOf(SUITES.keySet()) : names;
        if (!SUITES.keySet().containsAll(suites)) {
            System.err.println("Unknown suite in " + suites + ". Use all, or any of " + SUITES.keySet());
            System.exit(2);
        }
        System.exit(run(suites, small, Path.of("target", "benchmark")) ? 0 : 1);
    }

    /** False if a suite broke, for example by losing a message. A missed goal is only reported. */
    static boolean run(List<String> suites, boolean small, Path output) throws IOException {
        Application.quietLogs();
        var report = new Report();
        boolean intact = true;
        try (RedisServer redis = RedisServer.start();
                Bench bench = new Bench(redis, redis, report, small)) {
            String setting = "Redis %s and Java %d sharing %d cores%s"
                    .formatted(
                            bench.info().getProperty("redis_version"),
                            Runtime.version().feature(),
                            Runtime.getRuntime().availableProcessors(),
                            small ? "; a small run, whose figures mean nothing" : "");
            System.out.println(setting);
            for (String suite : suites) {
                report.begin(suite);
                try {
                    requireNonNull(SUITES.get(suite)).run(bench);
                } catch (Exception broken) {
                    broken.printStackTrace();
                    intact = false;
                }
            }
            report.finish(output, HEADLINE, setting);
        }
        return intact;
    }
}
