package io.redismq.samples.benchmark;

import static com.google.common.base.Preconditions.checkState;
import static io.redismq.samples.benchmark.Backlog.KEYED_STREAM;
import static io.redismq.samples.benchmark.Backlog.LIST;
import static io.redismq.samples.benchmark.Goal.atLeast;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.redismq.samples.benchmark.Bench.Size;
import io.redismq.samples.benchmark.Figure.Acks;
import io.redismq.test.FaultProxy;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;

/** The headline rows again, with one thing changed at a time. */
final class Variations {

    private Variations() {}

    static void interfaces(Bench bench) throws Exception {
        Figure text = Consuming.plainList(bench);
        for (Drain drain : List.of(
                new Drain("annotated method", LIST).listener(Listeners.Annotated::new),
                new Drain("byte[] payload", LIST).listener(Listeners.Bytes::new),
                new Drain("manual ack", LIST).listener(Listeners.ManualAck::new).settings("ack=manual"),
                new Drain("CompletionStage, completed by another thread", LIST).listener(Listeners.Async::new))) {
            bench.report.compare(drain.on(bench), text);
        }

        // The two rows do the same work on the same threads, so they differ only by the library's share of decoding.
        ObjectReader jackson = new JsonMapper().readerFor(Reading.class);
        Figure byHand = new Drain("String listener that calls Jackson", LIST)
                .listener(work -> new Listeners.Text(json -> work.accept(jackson.readValue((String) json))))
                .on(bench);
        Figure json = new Drain("JSON record payload", LIST)
                .listener(Listeners.Json::new)
                .on(bench);
        bench.report.compare(json, byHand, atLeast(1 / 1.2));

        for (Drain ordered : List.of(
                new Drain("ordered stream, 1,000 keys", KEYED_STREAM),
                new Drain("ordered raw JSON pushes, key by expression", LIST)
                        .listener(Listeners.Json::new)
                        .settings("message-key=payload.device"))) {
            bench.report.compare(ordered.settings("ordered=true").on(bench), bench.peers.container(), atLeast(2));
        }
        Drain guarded = new Drain("guarded raw JSON pushes, key by expression", LIST)
                .listener(Listeners.Json::new)
                .settings("idempotency.key=payload.id");
        bench.report.compare(guarded.on(bench), bench.peers.guardedContainer(), atLeast(5));
    }

    static void meters(Bench bench) throws Exception {
        // A baseline of its own, since a difference of 15% drowns in the drift of a long run.
        Figure off = new Drain("list listener, meters off", LIST).on(bench);
        var registry = new SimpleMeterRegistry();
        var counted = new AtomicBoolean();
        registry.config()
                .onMeterAdded(meter ->
                        counted.compareAndSet(false, meter.getId().getName().startsWith("redismq.listener")));
        Figure on = new Drain("list listener, meters on", LIST)
                .bean("meters", registry)
                .on(bench);
        checkState(counted.get(), "The listener registered no meters");
        bench.report.compare(on, off, atLeast(0.85));
    }

    static void payloads(Bench bench) throws Exception {
        for (int bytes : new int[] {20, 1000, 100_000}) {
            String size = ", " + Report.number(bytes) + " B";
            Figure peer = bench.peers.container("tuned Spring container" + size, bytes, entry -> {});
            bench.report.compare(
                    new Drain("list listener" + size, LIST).bytes(bytes).on(bench), peer);
        }
    }

    static void concurrency(Bench bench) throws Exception {
        for (int concurrency : new int[] {1, 4, 256}) {
            Drain drain = new Drain("list listener, concurrency " + concurrency, LIST);
            bench.report.compare(drain.settings("concurrency=" + concurrency).on(bench), bench.peers.container());
        }
    }

    static void handlers(Bench bench) throws Exception {
        slowHandler(bench, 1, 32);
        slowHandler(bench, 50, 32);
        slowHandler(bench, 50, 256);
        if (hasVirtualThreads()) {
            Drain virtual = virtual(new Drain("list listener, virtual threads", LIST));
            bench.report.compare(virtual.on(bench), Consuming.plainList(bench));
        } else {
            bench.report.note("The rows for virtual threads need Java 21 or later.");
        }
    }

    private static void slowHandler(Bench bench, int millis, int threads) throws Exception {
        Runnable handler = () -> Bench.sleep(Duration.ofMillis(millis));
        int count = threads * (600 / millis);
        String name = millis + " ms handler, concurrency " + threads;
        Figure pool = bench.rate("plain pool, " + name, Acks.NOT_A_CONSUMER, Size.exactly(count), calls -> {
            var left = new AtomicInteger(calls);
            return bench.time(
                    calls,
                    () -> Bench.inParallel(threads, () -> {
                        while (left.getAndDecrement() > 0) {
                            handler.run();
                        }
                    }));
        });
        Function<String, Drain> drain = row -> new Drain(row, LIST)
                .settings("concurrency=" + threads)
                .handler(handler)
                .exactly(count);
        bench.report.compare(drain.apply(name).on(bench), pool, atLeast(0.95));
        if (hasVirtualThreads()) {
            bench.report.compare(
                    virtual(drain.apply(name + ", virtual threads")).on(bench), pool, atLeast(0.95));
        }
    }

    private static boolean hasVirtualThreads() {
        return Runtime.version().feature() >= 21;
    }

    private static Drain virtual(Drain drain) {
        return drain.property("spring.threads.virtual.enabled=true");
    }

    static void appendOnly(Bench plain) throws Exception {
        try (RedisServer redis = RedisServer.builder()
                        .appendOnly()
                        .config("appendfsync", "everysec")
                        .start();
                Bench bench = new Bench(redis, redis, plain.report, plain.small)) {
            mainRows(bench);
        }
    }

    static void network(Bench plain) throws Exception {
        try (FaultProxy proxy = FaultProxy.to(plain.server);
                Bench bench = new Bench(plain.server, proxy, plain.report, plain.small)) {
            proxy.delay(Duration.ofMillis(1));
            mainRows(bench);
        }
    }

    private static void mainRows(Bench bench) throws Exception {
        bench.report.compare(Consuming.plainList(bench), bench.peers.container());
        bench.report.compare(Consuming.plainStream(bench), bench.peers.container());
        bench.report.show(Timing.dueAtOnce(bench, 32));
        Sending.blockingToList(bench);
    }
}
