package io.redismq.spring.endpoint;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import io.redismq.ListenerStatistics;
import io.redismq.MqListenerContainer;
import io.redismq.MqListenerRegistry;
import io.redismq.QueueName;
import io.redismq.RedisMqAdmin;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Gathers the state of one queue, or of all. */
record Statuses(RedisMqAdmin admin, MqListenerRegistry listeners, boolean writable) {

    // Consumers share the connection, so their calls must not queue behind a thousand of these.
    private static final int AT_ONCE = 16;

    Bodies.Overview overview(boolean payloadsShown) {
        List<Bodies.Queue> queues = new ArrayList<>();
        for (List<QueueName> some : Lists.partition(admin.queues(), AT_ONCE)) {
            List<CompletableFuture<Bodies.Queue>> asked =
                    some.stream().map(this::countOrExplain).toList();
            asked.forEach(answer -> queues.add(answer.join()));
        }
        return new Bodies.Overview(writable, payloadsShown, queues);
    }

    Bodies.Detail detail(QueueName queue) {
        List<Bodies.Consumer> consumers = admin.consumers(queue).stream()
                .map(one -> new Bodies.Consumer(
                        one.name(), one.pending(), one.idle().toMillis(), one.alive()))
                .toList();
        List<Bodies.Listener> local = listeners.all().stream()
                .filter(listener -> listener.settings().queues().contains(queue))
                .map(Statuses::describe)
                .toList();
        return new Bodies.Detail(describe(queue, Bodies.Counts.of(admin.status(queue)), null), consumers, local);
    }

    /** One broken queue must not hide the others. */
    private CompletableFuture<Bodies.Queue> countOrExplain(QueueName queue) {
        return admin.statusAsync(queue)
                .thenApply(status -> describe(queue, Bodies.Counts.of(status), null))
                .exceptionally(failure ->
                        describe(queue, null, Throwables.getRootCause(failure).getMessage()));
    }

    private static Bodies.Queue describe(QueueName queue, Bodies.@Nullable Counts counts, @Nullable String problem) {
        return new Bodies.Queue(
                queue.kind().name().toLowerCase(Locale.ROOT), queue.key(), queue.group(), counts, problem);
    }

    private static Bodies.Listener describe(MqListenerContainer listener) {
        ListenerStatistics now = listener.statistics();
        return new Bodies.Listener(
                listener.id(),
                listener.isRunning(),
                listener.settings().concurrency(),
                now.running(),
                now.stuck(),
                now.problem());
    }
}
