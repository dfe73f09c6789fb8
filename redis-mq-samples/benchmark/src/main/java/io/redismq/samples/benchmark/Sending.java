package io.redismq.samples.benchmark;

import static com.google.common.base.Preconditions.checkState;
import static io.redismq.samples.benchmark.Backlog.FIELD;
import static io.redismq.samples.benchmark.Backlog.KEY;
import static io.redismq.samples.benchmark.Goal.atLeast;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import io.redismq.DelayedMessageQueue;
import io.redismq.MqSender;
import io.redismq.SendOptions;
import io.redismq.Task;
import io.redismq.TaskQueue;
import io.redismq.samples.benchmark.Bench.Size;
import io.redismq.samples.benchmark.Figure.Acks;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.core.RedisCallback;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** Each way to send and to schedule, timed until Redis has confirmed the last message. */
final class Sending {

    /** Sends that many messages. */
    private interface Way {
        void send(int count) throws Exception;
    }

    private static final String BODY = Reading.json(0);
    private static final int BULK = 10_000;
    private static final int CODE = 7;
    private static final Duration FAR_OFF = Duration.ofHours(1);

    private final Bench bench;
    /** Given how many were sent, how many Redis holds. */
    private final IntToLongFunction stored;

    private Sending(Bench bench, IntToLongFunction stored) {
        this.bench = bench;
        this.stored = stored;
    }

    static void sending(Bench bench) throws Exception {
        byte[] key = KEY.getBytes(UTF_8);
        byte[] body = BODY.getBytes(UTF_8);
        Map<byte[], byte[]> fields = Map.of(FIELD.getBytes(UTF_8), body);
        try (var application = Application.of(bench)) {
            MqSender list = application.mq().list(KEY);
            toList(bench).blocking("list", list, 32, id -> rightPush(bench), atLeast(2));
            toList(bench).bulk("list", list, pipe -> pipe.listCommands().rPush(key, body), atLeast(2));

            MqSender stream = application.mq().stream(KEY);
            toStream(bench).blocking("stream", stream, 32, id -> add(bench), atLeast(2));
            toStream(bench).bulk("stream", stream, pipe -> pipe.streamCommands().xAdd(key, fields), atLeast(1.5));
        }
    }

    static void blockingToList(Bench bench) throws Exception {
        try (var application = Application.of(bench)) {
            toList(bench).blocking("list", application.mq().list(KEY), 32, id -> rightPush(bench), Goal.NONE);
        }
    }

    /** One thread has nothing to group with. Its goal is to be no slower, and a tenth is allowed for noise. */
    static void singly(Bench bench) throws Exception {
        try (var application = Application.of(bench)) {
            toList(bench).blocking("list", application.mq().list(KEY), 1, id -> rightPush(bench), atLeast(0.9));
            toStream(bench).blocking("stream", application.mq().stream(KEY), 1, id -> add(bench), atLeast(0.9));
        }
    }

    static void options(Bench bench) throws Exception {
        try (var application = Application.of(bench)) {
            MqSender list = application.mq().list(KEY);
            Sending rows = toList(bench);
            Figure plain = rows.rate("list sendAsync", async(id -> list.sendAsync(BODY)));
            Map<String, IntFunction<SendOptions.Builder>> options = new TreeMap<>(Map.of(
                    "an id", id -> SendOptions.builder().id("m" + id),
                    "a key and a header",
                            id -> SendOptions.builder()
                                    .messageKey(Reading.device(id))
                                    .header("a", "b"),
                    "a delay", id -> SendOptions.builder().delay(Duration.ofMillis(100))));
            for (var option : options.entrySet()) {
                Way way = async(
                        id -> list.sendAsync(BODY, option.getValue().apply(id).build()));
                bench.report.compare(rows.rate("list sendAsync with " + option.getKey(), way), plain);
            }
            var reading = new Reading(1, "d1", 19.5, "x".repeat(50));
            bench.report.compare(rows.rate("list sendAsync of a record", async(id -> list.sendAsync(reading))), plain);
        }
    }

    /** Timed from the first transaction until Redis has the last message. The database is H2, in memory. */
    static void outbox(Bench bench) throws Exception {
        try (var application =
                new Application(bench.route.properties(), Map.of(), List.of("redis-mq.outbox.enabled=true"))) {
            MqSender list = application.mq().list(KEY);
            TransactionTemplate transactions = application.bean(TransactionTemplate.class);
            SendOptions afterCommit = SendOptions.builder().afterCommit().build();
            for (int each : new int[] {1, 64}) {
                Way commits = threads(
                        4,
                        id -> transactions.executeWithoutResult(
                                transaction -> list.sendAll(Collections.nCopies(each, BODY), body -> afterCommit)));
                bench.report.show(toList(bench).rate("outbox on H2, 4 threads, " + each + " per transaction", count -> {
                    commits.send(count / each);
                    Bench.await(count, () -> bench.redis().llen(KEY));
                }));
            }
        }
    }

    static void scheduling(Bench bench) throws Exception {
        StringRedisTemplate template = bench.peers.template;
        Figure peer = new Sending(bench, count -> bench.redis().dbsize())
                .rate(
                        "SET with a TTL, 32 threads",
                        threads(32, id -> template.opsForValue().set("t" + id, BODY, FAR_OFF)));
        try (var application = Application.of(bench)) {
            TaskQueue tasks = application.mq().tasks(KEY);
            IntFunction<Task> task = id -> Task.of("t" + id, BODY, FAR_OFF);
            IntToLongFunction cancelAll = cancelling(tasks);
            Way scheduleAll = count ->
                    Backlog.chunks(count, BULK).forEach(ids -> tasks.scheduleAll(Lists.transform(ids, task::apply)));

            var rows = new Sending(bench, cancelAll);
            bench.report.compare(
                    rows.rate("schedule, 32 threads", threads(32, id -> tasks.schedule(task.apply(id)))), peer);
            bench.report.compare(rows.rate("scheduleAsync", async(id -> tasks.scheduleAsync(task.apply(id)))), peer);
            bench.report.compare(rows.rate("scheduleAll", scheduleAll), peer);

            DelayedMessageQueue byCode = application.bean(DelayedMessageQueue.class);
            Way publish = threads(32, id -> byCode.publishTask(CODE, "t" + id, 3600));
            Sending codeRows = new Sending(bench, cancelling(application.mq().tasks(Integer.toString(CODE))));
            bench.report.compare(codeRows.rate("publishTask, 32 threads", publish), peer);

            Way cancel = threads(32, id -> checkState(tasks.cancel("t" + id), "A task was missing"));
            bench.report.show(rows.after(scheduleAll, "cancel, 32 threads", cancel));
            Way cancelInBulk = count -> Bench.expect(count, cancelAll.applyAsLong(count), "cancelled tasks");
            bench.report.show(rows.after(scheduleAll, "cancelAll", cancelInBulk));
        }
    }

    private void blocking(String kind, MqSender sender, int threads, IntConsumer template, Goal goal) throws Exception {
        String suffix = threads == 1 ? ", 1 thread" : ", " + threads + " threads";
        Figure peer = rate("StringRedisTemplate, " + kind + suffix, threads(threads, template));
        bench.report.compare(rate(kind + " send" + suffix, threads(threads, id -> sender.send(BODY))), peer, goal);
    }

    @SuppressWarnings("NullAway") // The callback of a pipeline must return null.
    private void bulk(String kind, MqSender sender, Consumer<RedisConnection> command, Goal goal) throws Exception {
        Figure peer = rate(
                "executePipelined, " + kind,
                inBulk(size -> bench.peers.template.executePipelined((RedisCallback<?>) pipe -> {
                    IntStream.range(0, size).forEach(i -> command.accept(pipe));
                    return null;
                })));
        bench.report.compare(rate(kind + " sendAsync", async(id -> sender.sendAsync(BODY))), peer, goal);
        bench.report.compare(
                rate(kind + " sendAll", inBulk(size -> sender.sendAll(Collections.nCopies(size, BODY)))), peer, goal);
    }

    private Figure rate(String name, Way way) throws Exception {
        return bench.once(
                name,
                () -> bench.rate(name, Acks.NOT_A_CONSUMER, Size.of(256, Reading.BYTES), count -> {
                    Bench.Run run = bench.time(count, () -> way.send(count));
                    // A delayed send takes a moment more to appear.
                    var found = new AtomicLong();
                    Bench.await(
                            count, () -> found.updateAndGet(last -> last < count ? stored.applyAsLong(count) : last));
                    return run;
                }));
    }

    private Figure after(Way preparation, String name, Way way) throws Exception {
        return bench.rate(name, Acks.NOT_A_CONSUMER, Size.of(256, Reading.BYTES), count -> {
            preparation.send(count);
            return bench.time(count, () -> way.send(count));
        });
    }

    private static Sending toList(Bench bench) {
        return new Sending(bench, count -> bench.redis().llen(KEY));
    }

    private static Sending toStream(Bench bench) {
        return new Sending(bench, count -> bench.redis().xlen(KEY));
    }

    /** Counts tasks by cancelling them. */
    private static IntToLongFunction cancelling(TaskQueue tasks) {
        return count -> tasks.cancelAll(
                IntStream.range(0, count).mapToObj(id -> "t" + id).toList());
    }

    private static void rightPush(Bench bench) {
        bench.peers.template.opsForList().rightPush(KEY, BODY);
    }

    private static void add(Bench bench) {
        bench.peers.template.opsForStream().add(KEY, Map.of(FIELD, BODY));
    }

    private static Way threads(int threads, IntConsumer send) {
        return count -> {
            var next = new AtomicInteger();
            Bench.inParallel(threads, () -> {
                for (int id = next.getAndIncrement(); id < count; id = next.getAndIncrement()) {
                    send.accept(id);
                }
            });
        };
    }

    /** One thread's messages are stored in order, so the last one's answer is the last to come. */
    private static Way async(IntFunction<CompletableFuture<?>> send) {
        return count -> {
            CompletableFuture<?> last = send.apply(0);
            for (int id = 1; id < count; id++) {
                last = send.apply(id);
            }
            last.join();
        };
    }

    private static Way inBulk(IntConsumer send) {
        return count -> {
            for (int left = count; left > 0; left -= BULK) {
                send.accept(Math.min(left, BULK));
            }
        };
    }
}
