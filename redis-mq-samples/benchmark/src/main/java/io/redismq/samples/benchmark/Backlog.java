package io.redismq.samples.benchmark;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.lettuce.core.ScriptOutputType;
import io.redismq.MqSender;
import io.redismq.RedisMqTemplate;
import io.redismq.SendOptions;
import io.redismq.Task;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

/** The messages that wait for a consumer, and how they get there. */
enum Backlog {
    /** Pushed by another program. */
    LIST("list=queue"),
    STREAM("stream=queue group=group"),
    /** Sent by the library, with the device as message key. */
    KEYED_LIST(LIST.source),
    KEYED_STREAM(STREAM.source),
    /** All due at the same moment, which has come. */
    TASKS("tasks=queue");

    static final String KEY = "queue";
    static final String GROUP = "group";
    static final String FIELD = "mq:payload";

    private static final String XADD_ALL =
            "for _, body in ipairs(ARGV) do redis.call('XADD', KEYS[1], '*', '" + FIELD + "', body) end";

    /** The listener settings that read it. */
    final String source;

    Backlog(String source) {
        this.source = source;
    }

    /** Only the backlogs that the library sends ask for {@code mq}. */
    void fill(Bench bench, Supplier<RedisMqTemplate> mq, int count, int bytes) {
        Instant due = Instant.now();
        for (List<Integer> ids : chunks(count, Math.min(5000, 1_000_000 / bytes))) {
            String[] bodies = ids.stream().map(id -> Reading.json(id, bytes)).toArray(String[]::new);
            switch (this) {
                case LIST -> bench.redis().rpush(KEY, bodies);
                case STREAM -> bench.redis().eval(XADD_ALL, ScriptOutputType.VALUE, new String[] {KEY}, bodies);
                case KEYED_LIST -> sendKeyed(mq.get().list(KEY), ids, bodies);
                case KEYED_STREAM -> sendKeyed(mq.get().stream(KEY), ids, bodies);
                case TASKS ->
                    mq.get()
                            .tasks(KEY)
                            .scheduleAll(Lists.transform(ids, id -> Task.of("t" + id, bodies[id - ids.get(0)], due)));
            }
        }
    }

    void fill(Bench bench, int count, int bytes) {
        fill(
                bench,
                () -> {
                    throw new IllegalStateException(this + " needs the library");
                },
                count,
                bytes);
    }

    /** The numbers below {@code count}, in lists of {@code size}. */
    static Iterable<List<Integer>> chunks(int count, int size) {
        return Iterables.partition(ContiguousSet.closedOpen(0, count), size);
    }

    private static void sendKeyed(MqSender sender, List<Integer> ids, String[] bodies) {
        Iterator<Integer> id = ids.iterator();
        sender.sendAll(
                List.of(bodies),
                body -> SendOptions.builder()
                        .messageKey(Reading.device(id.next()))
                        .build());
    }
}
