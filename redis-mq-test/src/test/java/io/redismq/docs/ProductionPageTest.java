package io.redismq.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.ListenerSettings;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Deployments;
import io.redismq.support.Inbox;
import io.redismq.test.RedisServer;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tries the key patterns of docs/production.md. */
class ProductionPageTest {

    @RegisterExtension
    final Bed bed = new Bed();

    @Test
    void thePatternsForTasksAndTheGuardAreEnough() {
        String rules = "~mq:tasks:* ~{mq:tasks:* ~{mq:guard:* +client|tracking " + Deployments.LEAST_ACL;
        bed.use(RedisServer.builder().user("mq", "mq-secret", rules.split(" ")).start());
        RedisMq mq = bed.instance();
        Inbox<String> inbox = Inbox.of(
                mq, ListenerSettings.builder("reminders").tasks("reminders").idempotencyKey("id"));

        mq.template().tasks("reminders").schedule("first", "hello", Duration.ZERO);

        assertThat(inbox.awaitCompleted(1)).containsExactly("hello");
    }
}
