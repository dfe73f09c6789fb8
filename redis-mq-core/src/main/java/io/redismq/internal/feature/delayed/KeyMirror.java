package io.redismq.internal.feature.delayed;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.redismq.internal.redis.KeyEvents;
import io.redismq.internal.redis.Keys;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Request;
import io.redismq.internal.spi.Chore;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.RedisFailure;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Mirrors task keys into ledgers, and fires each when its TTL has ended. Every instance does all of this: a report
 * carries the time of its read, so the ledger keeps the latest and fires once.
 */
final class KeyMirror implements Chore {

    private static final int BATCH = 256;
    private static final Duration AFTER_TROUBLE = Duration.ofMillis(100);

    private final Redis redis;
    private final TaskKeys keys;
    private final Notes notes;
    private final Ledgers ledgers;
    private final KeyObserver observer;
    private final KeyEvents events;
    private volatile Runnable wake = () -> {};

    KeyMirror(Redis redis, TaskKeys keys, KeyObserver observer, KeyEvents events) {
        this.redis = redis;
        this.keys = keys;
        this.observer = observer;
        this.events = events;
        notes = observer.notes();
        ledgers = new Ledgers(redis, keys);
    }

    /** Visits the code's ledger until the returned action is called. */
    Runnable serve(int code) {
        Runnable stop = ledgers.listen(code);
        wake.run();
        return stop;
    }

    @Override
    public void open(Runnable wake) {
        this.wake = wake;
        observer.onNews(wake);
    }

    @Override
    public CompletableFuture<Duration> pass() {
        return new Pass().run();
    }

    /** One batch. What fails goes back to the notes, so that one node's trouble holds up no other's keys. */
    private final class Pass {

        private final Map<TaskName, Note> taken = notes.take(BATCH);
        private final Map<String, Map<TaskName, KeyState>> readByNode = new ConcurrentHashMap<>();
        private final Map<Integer, Map<TaskName, Request>> reportsByCode = new ConcurrentHashMap<>();
        private final AtomicInteger recorded = new AtomicInteger();
        private volatile @Nullable Throwable trouble;

        CompletableFuture<Duration> run() {
            ledgers.dueForVisit().forEach(this::reportsOf);
            return each(taken.keySet(), this::read)
                    .thenCompose(read -> each(readByNode.keySet(), this::judge))
                    .thenCompose(judged -> each(reportsByCode.keySet(), this::record))
                    .thenCompose(done -> scan())
                    .thenApply(scanned -> pause());
        }

        private CompletableFuture<?> read(TaskName name) {
            Keys key = keys.keyOf(name);
            CompletableFuture<?> read = redis.call(KeyState.read(key))
                    .thenCompose(reply -> events.ownerOf(key)
                            .thenAccept(node -> readByNode
                                    .computeIfAbsent(node, first -> new ConcurrentHashMap<>())
                                    .put(name, KeyState.of(reply))));
            return orPutBack(read, Set.of(name));
        }

        /** A key that is absent may have been deleted, so every notification up to the read must be in first. */
        private CompletableFuture<?> judge(String node) {
            Map<TaskName, KeyState> read = requireNonNull(readByNode.get(node));
            return orPutBack(
                    events.catchUp(node)
                            .thenRun(() -> read.forEach(
                                    (name, state) -> reportsOf(name.code()).put(name, report(name, state)))),
                    read.keySet());
        }

        private Request report(TaskName name, KeyState state) {
            Note note = noteOf(name);
            Request report =
                    state.report(name).with("expiredAfter", note.expiredAfter() > 0 ? note.expiredAfter() : null);
            if (state.isTask()) {
                return report.with("expiry", state.expiry());
            }
            // A primary that became a replica reports its successor's expiries as deletions.
            boolean removed = note.removedOn() != null && events.isPrimary(note.removedOn());
            boolean cancelled = removed || !state.isAbsent();
            return report.with("cancelled", cancelled).with("gone", !cancelled && !notes.hasChanged(name));
        }

        private CompletableFuture<?> record(int code) {
            Map<TaskName, Request> reports = reportsOf(code);
            CompletableFuture<?> visited = ledgers.visit(code, List.copyOf(reports.values()))
                    .thenAccept(visit -> {
                        recorded.addAndGet(reports.size() - visit.outdated().size());
                        visit.outdated().forEach(name -> notes.putBack(name, noteOf(name)));
                        visit.due().forEach(name -> notes.putBack(name, Note.READ));
                    });
            return orPutBack(visited, reports.keySet());
        }

        private CompletableFuture<?> scan() {
            if (notes.size() > 4 * BATCH) {
                return completedFuture(null);
            }
            if (!events.isScanning() && notes.takeOverflow()) {
                events.rescan();
            }
            return orPutBack(events.scan(observer::scanned), Set.of());
        }

        private Duration pause() {
            Throwable failure = trouble;
            if (failure != null && !RedisFailure.isOutage(failure)) {
                throw new CompletionException(failure);
            }
            if (recorded.get() == 0 && (failure != null || !taken.isEmpty())) {
                return AFTER_TROUBLE;
            }
            return notes.size() > 0 || events.isScanning() ? Duration.ZERO : ledgers.untilNextVisit();
        }

        private CompletableFuture<?> orPutBack(CompletableFuture<?> step, Set<TaskName> names) {
            return step.handle((done, failure) -> {
                if (failure != null) {
                    trouble = Futures.unwrap(failure);
                    names.forEach(name -> notes.putBack(name, noteOf(name)));
                }
                return true;
            });
        }

        private Note noteOf(TaskName name) {
            return taken.getOrDefault(name, Note.READ);
        }

        private Map<TaskName, Request> reportsOf(int code) {
            return reportsByCode.computeIfAbsent(code, first -> new ConcurrentHashMap<>());
        }
    }

    private static <T> CompletableFuture<Void> each(Set<T> items, Function<T, CompletableFuture<?>> step) {
        return Futures.all(items.stream().map(step).toList());
    }
}
