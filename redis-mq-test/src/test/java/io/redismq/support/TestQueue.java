package io.redismq.support;

import static com.google.common.base.Preconditions.checkState;
import static io.redismq.support.Bed.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.ListenerSettingsBuilder;
import io.redismq.MqSender;
import io.redismq.QueueName;
import io.redismq.QueueName.Kind;
import io.redismq.SendOptions;
import io.redismq.Task;
import io.redismq.TaskOptions;
import io.redismq.setup.RedisMq;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.data.redis.connection.stream.PendingMessagesSummary;
import org.springframework.data.redis.core.RedisCallback;

/** One queue of a test's own, of any {@link Medium}, and what Redis holds for it. */
public final class TestQueue {

    public static final String GROUP = "workers";

    private final Bed bed;
    private final Kind kind;
    private final String key;
    private final AtomicInteger taskIds = new AtomicInteger();

    public TestQueue(Bed bed, Kind kind) {
        this.bed = bed;
        this.kind = kind;
        this.key = bed.key("queue");
    }

    /** "0", "1" and so on. */
    public static List<String> numbers(int count) {
        return Medium.numbered("", count);
    }

    /** The settings of a listener whose id is the key, and whose retries come quickly. */
    public static ListenerSettingsBuilder settings(Kind kind, String key) {
        return Medium.of(kind).listener(key);
    }

    public ListenerSettingsBuilder settings() {
        return settings(kind, key);
    }

    public String key() {
        return key;
    }

    public QueueName name() {
        return new QueueName(kind, key, kind == Kind.STREAM ? GROUP : null);
    }

    public MqSender sender(RedisMq mq) {
        return Medium.of(kind).sender(mq, key);
    }

    public void send(RedisMq mq, Object... payloads) {
        sendAll(mq, List.of(payloads));
    }

    public void sendAll(RedisMq mq, List<?> payloads) {
        if (kind == Kind.TASKS) {
            mq.template()
                    .tasks(key)
                    .scheduleAll(payloads.stream().map(this::task).toList());
        } else {
            sender(mq).sendAll(payloads);
        }
    }

    public void sendWithHeader(RedisMq mq, Object payload, String name, String value) {
        if (kind == Kind.TASKS) {
            mq.template()
                    .tasks(key)
                    .schedule(task(payload)
                            .with(TaskOptions.builder().header(name, value).build()));
        } else {
            sender(mq).send(payload, SendOptions.builder().header(name, value).build());
        }
    }

    /** Writes the bytes as a program without the library would. */
    public void push(byte[] body) {
        checkState(kind != Kind.TASKS, "Only the library writes tasks");
        bed.redis().execute((RedisCallback<?>) redis -> kind == Kind.LIST
                ? redis.listCommands().rPush(key.getBytes(UTF_8), body)
                : redis.streamCommands().xAdd(key.getBytes(UTF_8), Map.of("mq:payload".getBytes(UTF_8), body)));
    }

    public void push(String body) {
        push(body.getBytes(UTF_8));
    }

    /** The length of the list or stream. */
    public long length() {
        return kind == Kind.LIST
                ? bed.redis().opsForList().size(key)
                : bed.redis().opsForStream().size(key);
    }

    /** The library's keys for this queue that have one of the roles, given as a regular expression. */
    public List<String> keys(String roles) {
        return keys(bed, key, roles);
    }

    private static List<String> keys(Bed bed, String key, String roles) {
        return bed.redis().keys("*" + key + "*").stream()
                .filter(name -> name.matches(".*:mq:(" + roles + ")(:.*)?"))
                .toList();
    }

    /** Makes every lease overdue, as if its owner had been frozen. */
    public void expireLeases() {
        expireLeases(bed, key);
    }

    public static void expireLeases(Bed bed, String key) {
        var sets = bed.redis().opsForZSet();
        keys(bed, key, "leases")
                .forEach(leases -> sets.range(leases, 0, -1).forEach(token -> sets.add(leases, token, 1)));
    }

    /** Waits until no message is waiting, leased or scheduled, so that nothing can run again. */
    public void awaitDrained() {
        eventually(() -> {
            if (kind == Kind.LIST) {
                assertThat(length()).as("waiting").isZero();
            } else if (kind == Kind.STREAM) {
                PendingMessagesSummary pending = bed.redis().opsForStream().pending(key, GROUP);
                assertThat(pending.getTotalPendingMessages()).as("pending").isZero();
            }
            assertThat(keys("leases|held|marks|schedule|entries")).isEmpty();
        });
    }

    private Task task(Object payload) {
        return Task.of(String.format("task-%06d", taskIds.incrementAndGet()), payload, Duration.ZERO);
    }
}
