package io.redismq.spring.endpoint;

import io.redismq.QueueStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/** What the endpoint answers. Actuator writes these with its own mapper, whatever the application's settings are. */
final class Bodies {

    private Bodies() {}

    record Overview(boolean writable, boolean payloadsShown, List<Queue> queues) implements OperationResponseBody {}

    /** Has counts, or else the problem that prevents them. */
    record Queue(
            String kind,
            String key,
            @Nullable String group,
            @Nullable Counts counts,
            @Nullable String problem) {}

    record Counts(
            long waiting,
            long inFlight,
            long blocked,
            long retrying,
            long scheduled,
            long dead,
            long lag,
            long returned,
            long suspects,
            long dropped,
            long handled,
            long failed,
            @Nullable Long oldestAgeMillis,
            boolean paused,
            boolean exact) {

        static Counts of(QueueStatus status) {
            Duration age = status.oldestAge();
            return new Counts(
                    status.waiting(),
                    status.inFlight(),
                    status.blocked(),
                    status.retrying(),
                    status.scheduled(),
                    status.dead(),
                    status.lag(),
                    status.returned(),
                    status.suspects(),
                    status.dropped(),
                    status.handled(),
                    status.failed(),
                    age == null ? null : age.toMillis(),
                    status.paused(),
                    status.exact());
        }
    }

    record Detail(Queue queue, List<Consumer> consumers, List<Listener> listeners) implements OperationResponseBody {}

    record Consumer(String name, long pending, long idleMillis, boolean alive) {}

    /** A listener of the instance that answers. */
    record Listener(
            String id,
            boolean running,
            int concurrency,
            int busy,
            int stuck,
            @Nullable String problem) {}

    record Messages(List<Message> messages, @Nullable String next) implements OperationResponseBody {}

    record Message(
            @Nullable String id,
            @Nullable String messageId,
            long size,
            int attempts,
            @Nullable String time,
            @Nullable String cause,
            @Nullable String stackTrace,
            @Nullable Content content) {}

    /** What stays hidden until payloads are switched on. */
    record Content(
            @Nullable String messageKey,
            Map<String, String> headers,
            Bytes payload,
            Map<String, Bytes> fields,
            boolean truncated) {}

    /** @param encoding {@code utf-8} or {@code base64} */
    record Bytes(String encoding, String value) {}

    record Changed(long count) implements OperationResponseBody {}

    record Problem(String message) implements OperationResponseBody {}
}
