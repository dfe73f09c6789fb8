package io.redismq.support;

import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.ListenerSettingsBuilder;
import io.redismq.ListenerStatistics;
import io.redismq.MqListener;
import io.redismq.MqListenerContainer;
import io.redismq.MqMessage;
import io.redismq.setup.RedisMq;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A registered listener, and every run that it has started. */
public final class Inbox<T> {

    private final Queue<MqMessage<T>> runs = new ConcurrentLinkedQueue<>();
    private final MqListenerContainer container;

    public Inbox(RedisMq mq, ListenerSettingsBuilder settings, Type type, MqListener<T> behaviour) {
        container = mq.listeners().<T>register(settings.build(), type, message -> {
            runs.add(message);
            behaviour.onMessage(message);
        });
    }

    public static <T> Inbox<T> of(RedisMq mq, ListenerSettingsBuilder settings, Class<T> type) {
        return new Inbox<>(mq, settings, type, message -> {});
    }

    public static Inbox<String> of(RedisMq mq, ListenerSettingsBuilder settings) {
        return of(mq, settings, String.class);
    }

    public static Inbox<String> of(RedisMq mq, ListenerSettingsBuilder settings, MqListener<String> behaviour) {
        return new Inbox<>(mq, settings, String.class, behaviour);
    }

    public MqListenerContainer container() {
        return container;
    }

    public ListenerStatistics statistics() {
        return container.statistics();
    }

    public List<MqMessage<T>> runs() {
        return List.copyOf(runs);
    }

    public List<T> payloads() {
        return runs.stream().map(MqMessage::payload).toList();
    }

    public List<MqMessage<T>> awaitRuns(int count) {
        eventually(() -> assertThat(runs.size()).as("runs").isGreaterThanOrEqualTo(count));
        return runs();
    }

    /** Waits until Redis has confirmed this many successes, and returns the payloads of all runs. */
    public List<T> awaitCompleted(int count) {
        eventually(() -> assertThat(statistics().completed()).as("completed").isGreaterThanOrEqualTo(count));
        return payloads();
    }
}
