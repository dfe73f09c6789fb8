package io.redismq.tasks;

import static io.redismq.support.Medium.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.ListenerSettings;
import io.redismq.Task;
import io.redismq.setup.RedisMq;
import io.redismq.support.Gate;
import io.redismq.support.Inbox;
import io.redismq.test.RedisServer;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Changes to a task that has fired, and was fetched ahead of a worker that then blocked. */
class KeyExpiryBurstTest extends KeyExpiryBed {

    private final Gate gate = new Gate();

    @BeforeEach
    void useOwnServer() {
        bed.use(RedisServer.start());
    }

    @Test
    void deletingItPreventsItsRun() throws Exception {
        RedisMq mq = mirror();
        Inbox<String> inbox = burstThenBlock(mq);

        assertThat(mq.delayedMessages().deleteTask(7, "changed")).isTrue();

        gate.open();
        assertThat(inbox.awaitCompleted(502)).endsWith("blocking", "last");
    }

    @Test
    void publishingItAgainPutsItOff() throws Exception {
        RedisMq mq = mirror();
        Inbox<String> inbox = burstThenBlock(mq);

        mq.delayedMessages().publishTask(7, "changed", 3600);

        gate.open();
        assertThat(inbox.awaitCompleted(502)).endsWith("blocking", "last");
    }

    private Inbox<String> burstThenBlock(RedisMq mq) throws Exception {
        mq.template()
                .tasks("7")
                .scheduleAll(Stream.concat(numbered("a", 500).stream(), Stream.of("blocking", "changed", "last"))
                        .map(id -> Task.of(id, id, Instant.EPOCH))
                        .toList());
        var blocked = new Gate();
        Inbox<String> inbox =
                Inbox.of(mq, ListenerSettings.builder("seven").tasks("7").concurrency(1), task -> {
                    if (task.id().equals("blocking")) {
                        blocked.open();
                        gate.pass();
                    }
                });
        blocked.pass();
        return inbox;
    }
}
