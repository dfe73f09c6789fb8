package io.redismq.tasks;

import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.ListenerSettings;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Logs;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TaskLogTest {

    @RegisterExtension
    final Bed bed = new Bed();

    @Test
    void aTaskWhoseIdIsItsPayloadIsNotNamedInTheLog() {
        Logs logs = bed.closing(new Logs());
        RedisMq mq = bed.instance();
        String queue = bed.key("reminders");
        var settings =
                ListenerSettings.builder(queue).tasks(queue).maxRetries(1).retryDelay(Duration.ZERO);
        mq.listeners().register(settings.build(), String.class, task -> {
            throw new IllegalStateException();
        });

        mq.template().tasks(queue).schedule("ada@example.org", "ada@example.org", Duration.ZERO);

        eventually(() -> assertThat(logs.containing("Listener '" + queue + "'")).hasSize(2));
        assertThat(logs.containing("ada@example.org")).isEmpty();
    }
}
