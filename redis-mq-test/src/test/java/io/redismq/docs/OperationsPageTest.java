package io.redismq.docs;

import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.ListenerSettings;
import io.redismq.QueueName;
import io.redismq.QueueStatus;
import io.redismq.QueuedMessage;
import io.redismq.RedisMqAdmin;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs the example of docs/operations.md. */
class OperationsPageTest {

    @RegisterExtension
    final Bed bed = new Bed();

    @Test
    void redrivesOnlyTheLettersWithOneCause() {
        RedisMq mq = bed.instance();
        RedisMqAdmin admin = mq.admin();
        QueueName billing = QueueName.stream("orders", "billing");
        var settings = ListenerSettings.builder("billing").stream("orders").group("billing");
        mq.listeners().register(settings.build(), String.class, order -> order.deadLetter(order.payload()));
        mq.template().stream("orders")
                .sendAll(IntStream.range(0, 250)
                        .mapToObj(i -> i % 2 == 0 ? "Timeout" : "Fraud")
                        .toList());
        eventually(() -> assertThat(admin.status(billing).dead()).isEqualTo(250));
        mq.listeners().unregister("billing");

        String cursor = null;
        do {
            RedisMqAdmin.Page page = admin.browse(billing, QueuedMessage.State.DEAD, cursor, 100);
            for (QueuedMessage letter : page.messages()) {
                if (letter.cause().contains("Timeout")) {
                    admin.redrive(billing, letter.id());
                }
            }
            cursor = page.next();
        } while (cursor != null);

        assertThat(admin.status(billing))
                .extracting(QueueStatus::waiting, QueueStatus::dead)
                .containsExactly(125L, 125L);
    }
}
