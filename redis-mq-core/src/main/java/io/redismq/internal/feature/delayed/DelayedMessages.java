package io.redismq.internal.feature.delayed;

import static java.util.Objects.requireNonNull;

import io.redismq.DelayedMessageHandler;
import io.redismq.DelayedMessageQueue;
import io.redismq.ListenerSettings;
import io.redismq.MqConfigurationException;
import io.redismq.MqListenerContainer;
import io.redismq.MqListenerRegistry;
import io.redismq.QueueName;
import io.redismq.RedisMqException;
import io.redismq.RedisMqTemplate;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Routes tasks to handlers by code. */
public final class DelayedMessages implements DelayedMessageQueue {

    private final CodedTasks tasks;
    private final MqListenerRegistry listeners;

    /** @param keyExpiry null if tasks are not keys */
    public DelayedMessages(RedisMqTemplate template, MqListenerRegistry listeners, @Nullable KeyExpiryQueue keyExpiry) {
        var queued = new CodedTasks.Queued(template);
        this.tasks = keyExpiry == null ? queued : keyExpiry.tasks(queued);
        this.listeners = listeners;
    }

    @Override
    public Boolean publishTask(Integer code, String value, Integer delaySeconds) {
        tasks.schedule(name(code, value), Duration.ofSeconds(requireNonNull(delaySeconds, "The delay is null")));
        return true;
    }

    @Override
    public Boolean deleteTask(Integer code, String value) {
        return tasks.cancel(name(code, value));
    }

    @Override
    public Long getTaskTime(Integer code, String value) {
        return tasks.remaining(name(code, value))
                .map(left -> left.plusSeconds(1).minusNanos(1).toSeconds())
                .orElse(NO_TASK);
    }

    @Override
    public MqListenerContainer register(ListenerSettings settings, DelayedMessageHandler handler) {
        int code = handler.getCode();
        QueueName queue = TaskName.queueOf(code);
        if (!settings.sources().equals(List.of(queue)) || settings.ack() == ListenerSettings.Ack.MANUAL) {
            throw new MqConfigurationException(
                    "Listener '" + settings.id() + "' is the DelayedMessageHandler of code " + code + ", so it reads "
                            + queue + " and acknowledges by its result.",
                    "Give it no other source, and set ack: auto.");
        }
        synchronized (listeners) {
            for (MqListenerContainer other : listeners.all()) {
                if (other.settings().sources().contains(queue)) {
                    throw new MqConfigurationException(
                            "Two handlers have the code " + code + ": '" + other.id() + "' and '" + settings.id()
                                    + "'.",
                            "Give each DelayedMessageHandler its own code.");
                }
            }
            // The id is the value exactly, while decoding the payload would drop a leading byte order mark.
            return listeners.register(settings, String.class, task -> requireSuccess(handler.handle(task.id())));
        }
    }

    private static void requireSuccess(int result) {
        if (result <= 0) {
            throw new RedisMqException("The handler returned " + result, null);
        }
    }

    private static TaskName name(Integer code, String value) {
        return new TaskName(requireNonNull(code, "The code is null"), requireNonNull(value, "The value is null"));
    }
}
