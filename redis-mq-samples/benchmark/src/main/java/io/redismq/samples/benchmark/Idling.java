package io.redismq.samples.benchmark;

import static io.redismq.samples.benchmark.Backlog.FIELD;
import static io.redismq.samples.benchmark.Backlog.KEY;
import static io.redismq.samples.benchmark.Goal.atMost;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import io.redismq.samples.benchmark.Figure.Acks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Queues that are nearly always empty: how soon a message is handled, and what waiting for it costs. */
final class Idling {

    private static final int LISTENERS = 200;
    private static final Pattern SCRIPT_CALLS = Pattern.compile("cmdstat_eval(?:sha)?:calls=(\\d+)");

    private final Bench bench;
    private final Delays delays = new Delays();

    private Idling(Bench bench) {
        this.bench = bench;
    }

    static void latency(Bench bench) throws Exception {
        bench.report.note("From the call of send to the handler, at 200 msg/s.");
        Delays.Summary peer = new Idling(bench).container();
        for (Backlog backlog : List.of(Backlog.LIST, Backlog.STREAM)) {
            Delays.Summary ours = new Idling(bench).ours(backlog);
            bench.report.compare(ours.p50(), peer.p50(), atMost(2));
            bench.report.compare(ours.p99(), peer.p99(), atMost(2));
        }
    }

    private Delays.Summary container() throws Exception {
        bench.redis().flushall();
        try (var container = bench.peers
        .new Container(1, 10, entry -> arrived(requireNonNull(entry.getValue().get(FIELD))), new LongAdder())) {
            container.start();
            return trickle(
                    "blocking Spring container",
                    body -> bench.peers.template.opsForStream().add(KEY, Map.of(FIELD, body)));
        }
    }

    private Delays.Summary ours(Backlog backlog) throws Exception {
        bench.redis().flushall();
        try (var application = Application.listening(bench, new Listeners.Text(this::arrived), backlog.source)) {
            return backlog == Backlog.LIST
                    ? trickle("list listener", application.mq().list(KEY)::send)
                    : trickle("stream listener", application.mq().stream(KEY)::send);
        }
    }

    private Delays.Summary trickle(String name, Consumer<String> send) throws Exception {
        return delays.summarize(bench, name, Acks.YES, warmUp -> {
            int count = bench.scaled(warmUp ? 10_000 : 400);
            for (int i = 0; i < count; i++) {
                send.accept(stamp());
                Bench.sleep(Duration.ofMillis(warmUp ? 0 : 5));
            }
            Bench.await(count, delays::count);
        });
    }

    static void manyListeners(Bench bench) throws Exception {
        bench.redis().flushall();
        new Idling(bench).manyListeners();
    }

    private void manyListeners() throws Exception {
        double clientsBefore = bench.info("connected_clients");
        Set<Thread> threadsBefore = Thread.getAllStackTraces().keySet();
        Map<String, Object> beans = new HashMap<>();
        List<String> properties = new ArrayList<>();
        for (int i = 0; i < LISTENERS; i++) {
            beans.put("idle" + i, new Listeners.Text(this::arrived));
            properties.add("redis-mq.listeners.idle" + i + ".list=idle" + i);
        }
        try (var unused = new Application(bench.route.properties(), beans, properties)) {
            // Long enough for the threads that the start needed to end.
            Bench.sleep(Duration.ofSeconds(bench.small ? 1 : 11));
            int seconds = bench.small ? 1 : 4;
            long scriptsBefore = scriptCalls();
            Bench.sleep(Duration.ofSeconds(seconds));
            double roundTrips = (double) (scriptCalls() - scriptsBefore) / seconds / LISTENERS;
            long threads = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().startsWith("redis-mq") && !threadsBefore.contains(thread))
                    .count();
            double connections = bench.info("connected_clients") - clientsBefore;
            bench.report.show(Figure.of("200 idle listeners, connections", connections, ""), atMost(8));
            bench.report.show(
                    Figure.of("200 idle listeners, threads of the library", (double) threads, ""), atMost(10));
            bench.report.show(Figure.of("200 idle listeners, script calls of each", roundTrips, "/s"), atMost(2));

            for (int i = 0; i < LISTENERS; i++) {
                bench.redis().rpush("idle" + i, stamp());
                Bench.await(i + 1, delays::count);
            }
            bench.report.show(Figure.of("waking each in turn, p50", delays.percentile(50), "ms"));
            bench.report.show(Figure.of("waking each in turn, p99", delays.percentile(99), "ms"));
        }
    }

    private long scriptCalls() {
        return SCRIPT_CALLS
                .matcher(bench.redis().info("commandstats"))
                .results()
                .mapToLong(calls -> Long.parseLong(calls.group(1)))
                .sum();
    }

    private static String stamp() {
        return Strings.padEnd(System.nanoTime() + "", Reading.BYTES, ' ');
    }

    private void arrived(Object stamp) {
        delays.add(System.nanoTime() - Long.parseLong(stamp.toString().strip()));
    }
}
