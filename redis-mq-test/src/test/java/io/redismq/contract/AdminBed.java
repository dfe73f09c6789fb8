package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.ListenerSettings;
import io.redismq.ListenerSettingsBuilder;
import io.redismq.MqListener;
import io.redismq.MqListenerContainer;
import io.redismq.MqSender;
import io.redismq.QueueName;
import io.redismq.QueuedMessage;
import io.redismq.QueuedMessage.State;
import io.redismq.RedisMqAdmin;
import io.redismq.SendOptions;
import io.redismq.Task;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Medium;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** An instance with its admin, and ways to treat the three kinds of queue alike. */
abstract class AdminBed {

    static final Duration HOUR = Duration.ofHours(1);

    @RegisterExtension
    final Bed bed = new Bed();

    RedisMq mq;
    RedisMqAdmin admin;

    @BeforeEach
    void start() {
        use(bed.instance());
    }

    void use(RedisMq instance) {
        mq = instance;
        admin = instance.admin();
    }

    QueueName queue(QueueName.Kind kind) {
        return new QueueName(kind, bed.key("q"), kind == QueueName.Kind.STREAM ? "g" : null);
    }

    static ListenerSettingsBuilder listener(QueueName queue) {
        ListenerSettingsBuilder builder = ListenerSettings.builder("on " + queue);
        return switch (queue.kind()) {
            case LIST -> builder.list(queue.key());
            case STREAM -> builder.stream(queue.key()).group(queue.group());
            case TASKS -> builder.tasks(queue.key());
        };
    }

    MqListenerContainer listen(ListenerSettingsBuilder settings, MqListener<String> listener) {
        return mq.listeners().register(settings.build(), String.class, listener);
    }

    /** Each task's id is its payload. */
    void send(QueueName queue, List<String> payloads) {
        if (queue.kind() == QueueName.Kind.TASKS) {
            mq.template()
                    .tasks(queue.key())
                    .scheduleAll(payloads.stream()
                            .map(id -> Task.of(id, id, Duration.ZERO))
                            .toList());
        } else {
            sender(queue).sendAll(payloads);
        }
    }

    void sendLater(QueueName queue, String payload, Duration delay) {
        if (queue.kind() == QueueName.Kind.TASKS) {
            mq.template().tasks(queue.key()).schedule(payload, payload, delay);
        } else {
            sender(queue).send(payload, SendOptions.builder().delay(delay).build());
        }
    }

    MqSender sender(QueueName queue) {
        return Medium.of(queue.kind()).sender(mq, queue.key());
    }

    /** Makes dead letters of the payloads, and leaves the queue without a listener. */
    void kill(QueueName queue, List<String> payloads) {
        long before = admin.status(queue).dead();
        var killer = listen(listener(queue).concurrency(1), message -> message.deadLetter("no"));
        send(queue, payloads);
        awaitDead(queue, before + payloads.size());
        mq.listeners().unregister(killer.id());
    }

    void awaitDead(QueueName queue, long count) {
        eventually(() -> assertThat(admin.status(queue).dead()).isEqualTo(count));
    }

    List<QueuedMessage> all(QueueName queue, State state, int pageSize) {
        List<QueuedMessage> messages = new ArrayList<>();
        String cursor = null;
        do {
            RedisMqAdmin.Page page = admin.browse(queue, state, cursor, pageSize);
            assertThat(page.messages()).hasSizeBetween(cursor == null ? 0 : 1, pageSize);
            messages.addAll(page.messages());
            cursor = page.next();
        } while (cursor != null);
        return messages;
    }

    List<String> payloads(QueueName queue, State state) {
        return all(queue, state, 3).stream().map(AdminBed::text).toList();
    }

    static String text(QueuedMessage message) {
        return new String(message.payload(), UTF_8);
    }

    static List<String> numbered(int count) {
        return IntStream.range(0, count).mapToObj("m%05d"::formatted).toList();
    }
}
