package io.redismq.samples.benchmark;

import static io.redismq.samples.benchmark.Goal.atLeast;

import io.redismq.MqListenerContainer;
import io.redismq.samples.benchmark.Figure.Acks;
import io.redismq.test.JavaProcess;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;

/** What large amounts cost: time per message, the client's heap and Redis's memory. */
final class Sizing {

    private Sizing() {}

    static void scale(Bench bench) throws Exception {
        tenfold(bench, "list messages", 200_000, name -> new Drain(name, Backlog.LIST));
        tenfold(bench, "due tasks", 40_000, name -> new Drain(name, Backlog.TASKS));
        tenfold(bench, "new dead letters", 20_000, Sizing::rejecting);
        tenfold(bench, "new idempotency keys", 30_000, Sizing::guarded);
    }

    /** A cost per message that grows by under 25% is a rate that keeps 80%. */
    private static void tenfold(Bench bench, String what, int count, Function<String, Drain> drain) throws Exception {
        Figure few =
                drain.apply(Report.number(count) + " " + what).exactly(count).on(bench);
        Figure many = drain.apply(Report.number(10 * count) + " " + what)
                .exactly(10 * count)
                .on(bench);
        bench.report.compare(many, few, atLeast(0.8));
    }

    static void heap(Bench bench) throws Exception {
        int count = bench.scaled(5_000_000);
        bench.redis().flushall();
        Backlog.LIST.fill(bench, count, Reading.BYTES);
        try (JavaProcess child = JavaProcess.of(SmallHeap.class)
                .jvmOptions("-Xmx128m", "-XX:TieredStopAtLevel=4", "-XX:+ExitOnOutOfMemoryError")
                .properties(bench.route.properties())
                .arguments(Integer.toString(count))
                .start()) {
            child.awaitLine("started");
            double rate = bench.time(count, () -> child.awaitLine("drained", Duration.ofMinutes(2)))
                    .rate();
            Bench.expect(0, bench.redis().llen(Backlog.KEY), "messages left");
            String name = Report.number(count) + " list messages in a 128 MB heap, cold";
            bench.report.show(new Figure(name, rate, Figure.RATE, Acks.YES, null));
        }
    }

    /** The child JVM of the heap suite. */
    static final class SmallHeap {

        private SmallHeap() {}

        public static void main(String[] args) {
            var handled = new LongAdder();
            Map<String, Object> beans = Map.of(Application.LISTENER, new Listeners.Text(body -> handled.increment()));
            String settings = Backlog.LIST.source + " concurrency=32 auto-startup=false";
            try (var application = new Application(Map.of(), beans, Application.listenerProperties(settings))) {
                MqListenerContainer listener = application.listener();
                System.out.println("started");
                listener.start();
                Bench.await(Long.parseLong(args[0]), () -> listener.statistics().completed());
                Bench.expect(Long.parseLong(args[0]), handled.sum(), "calls of the listener");
                System.out.println("drained");
            }
        }
    }

    static void memory(Bench bench) throws Exception {
        bench.report.note("Redis's memory for each, with a 100-byte payload.");
        int count = bench.scaled(30_000);
        for (Backlog backlog : Backlog.values()) {
            String name =
                    "waiting in " + backlog.name().toLowerCase(Locale.ROOT).replace('_', ' ');
            weigh(bench, name, count, () -> {
                try (var application = Application.of(bench)) {
                    backlog.fill(bench, application::mq, count, Reading.BYTES);
                }
            });
        }
        weigh(
                bench,
                "dead letter without a stack trace",
                count,
                () -> rejecting("dead letters").exactly(count).on(bench));
        weigh(
                bench,
                "finished idempotency key",
                count,
                () -> guarded("keys").exactly(count).on(bench));
    }

    private static void weigh(Bench bench, String name, int count, Bench.Work fill) throws Exception {
        bench.redis().flushall();
        fill.run();
        double full = bench.info("used_memory");
        bench.redis().flushall();
        bench.report.show(Figure.of(name, (full - bench.info("used_memory")) / count, "bytes"));
    }

    private static Drain rejecting(String name) {
        return new Drain(name, Backlog.LIST).listener(Listeners.Rejecting::new);
    }

    private static Drain guarded(String name) {
        return new Drain(name, Backlog.LIST).settings("idempotency.key=id");
    }
}
