package io.redismq.samples.benchmark;

import static io.redismq.samples.benchmark.Goal.atLeast;
import static io.redismq.samples.benchmark.Goal.atMost;
import static java.util.Objects.requireNonNull;

/** The headline rows: 100-byte messages, concurrency 32, and a handler that does nothing. */
final class Consuming {

    private Consuming() {}

    static Figure plainList(Bench bench) throws Exception {
        return new Drain("list listener", Backlog.LIST).on(bench);
    }

    static Figure plainStream(Bench bench) throws Exception {
        return new Drain("stream listener", Backlog.STREAM).on(bench);
    }

    static void list(Bench bench) throws Exception {
        bench.report.show(bench.peers.popLoop());
        bench.report.show(bench.peers.container());
        bench.report.show(bench.peers.bareLoop());
        Figure list = plainList(bench);
        bench.report.compare(list, bench.peers.container(), atLeast(10));
        double redisMicros = requireNonNull(list.cost()).redisMicros();
        bench.report.show(Figure.of("list listener, Redis CPU per message", redisMicros, "us"), atMost(1));
    }

    static void stream(Bench bench) throws Exception {
        bench.report.compare(plainStream(bench), bench.peers.container(), atLeast(6));
        bench.report.compare(plainStream(bench), bench.peers.bareLoop(), atLeast(0.5));
    }

    static void features(Bench bench) throws Exception {
        Drain ordered = new Drain("ordered list, 1,000 keys", Backlog.KEYED_LIST).settings("ordered=true");
        bench.report.compare(ordered.on(bench), bench.peers.container(), atLeast(2));

        Drain batch = new Drain("batch list listener", Backlog.LIST).listener(Listeners.Batch::new);
        bench.report.compare(batch.on(bench), plainList(bench), atLeast(1));

        Drain guarded = new Drain("guarded stream listener", Backlog.STREAM).settings("idempotency.key=id");
        bench.report.compare(guarded.on(bench), bench.peers.guardedContainer(), atLeast(5));
    }
}
