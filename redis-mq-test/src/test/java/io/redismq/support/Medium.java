package io.redismq.support;

import static com.google.common.base.Preconditions.checkState;

import io.redismq.DestinationSettings;
import io.redismq.ListenerSettings;
import io.redismq.ListenerSettingsBuilder;
import io.redismq.MqSender;
import io.redismq.QueueName;
import io.redismq.SendResult;
import io.redismq.Task;
import io.redismq.setup.RedisMq;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** How to listen and send to each kind of queue, so that one test can run on all. */
public enum Medium {
    LIST,
    STREAM,
    TASKS;

    public static Medium of(QueueName.Kind kind) {
        return valueOf(kind.name());
    }

    /** A listener named after its first key, whose retries come quickly. */
    public ListenerSettingsBuilder listener(String... keys) {
        ListenerSettingsBuilder settings = ListenerSettings.builder(keys[0]).retryDelay(Duration.ofMillis(10));
        return switch (this) {
            case LIST -> settings.list(keys);
            case STREAM -> settings.stream(keys).group(TestQueue.GROUP);
            case TASKS -> settings.tasks(keys[0]);
        };
    }

    public DestinationSettings.Builder destination(String key) {
        return this == LIST ? DestinationSettings.list(key) : DestinationSettings.stream(key);
    }

    public MqSender sender(RedisMq mq, String key) {
        checkState(this != TASKS, "A task queue has no sender");
        return this == LIST ? mq.template().list(key) : mq.template().stream(key);
    }

    /** Tasks are due at once, and have ids of their own. */
    public void sendAll(RedisMq mq, String key, Collection<String> payloads) {
        if (this == TASKS) {
            mq.template()
                    .tasks(key)
                    .scheduleAll(payloads.stream().map(Medium::task).toList());
        } else {
            sender(mq, key).sendAll(payloads);
        }
    }

    public CompletableFuture<SendResult> sendAsync(RedisMq mq, String key, String payload) {
        return this == TASKS
                ? mq.template().tasks(key).scheduleAsync(task(payload))
                : sender(mq, key).sendAsync(payload);
    }

    public static List<String> numbered(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
    }

    private static Task task(String payload) {
        return Task.of(Long.toString(ThreadLocalRandom.current().nextLong()), payload, Duration.ZERO);
    }
}
