package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.TestQueue.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.MqMessage;
import io.redismq.QueueName.Kind;
import io.redismq.setup.RedisMq;
import io.redismq.support.Inbox;
import io.redismq.support.TestQueue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Kind.class)
class SharingTest extends QueueContract {

    @Test
    void quickMessagesAreSettledWithoutWaitingForASlowNeighbour() {
        RedisMq mq = bed.instance();
        List<String> payloads = new ArrayList<>(numbers(400));
        payloads.add(200, "slow");
        queue.sendAll(mq, payloads);

        Inbox<String> inbox = Inbox.of(mq, queue.settings().concurrency(2), this::holdIfSlow);

        inbox.awaitCompleted(400);
        assertThat(inbox.statistics().running()).isOne();
        gate.open();
        assertThat(inbox.awaitCompleted(401)).hasSize(401);
        queue.awaitDrained();
    }

    @Test
    void twoInstancesShareADozenSlowMessagesEvenlyStraightAfterABurst() {
        RedisMq mq = bed.instance();
        Inbox<String> one = Inbox.of(mq, queue.settings().concurrency(6), this::holdIfSlow);
        Inbox<String> other = Inbox.of(bed.instance(), queue.settings().concurrency(6), this::holdIfSlow);

        queue.sendAll(mq, numbers(1500));
        queue.sendAll(mq, Collections.nCopies(12, "slow"));

        eventually(() -> assertThat(List.of(one, other))
                .extracting(inbox -> Collections.frequency(inbox.payloads(), "slow"))
                .containsExactly(6, 6));
        gate.open();
        eventually(() -> assertThat(
                        one.statistics().completed() + other.statistics().completed())
                .isEqualTo(1512));
        queue.awaitDrained();
        assertThat(one.runs().size() + other.runs().size()).isEqualTo(1512);
    }

    @Test
    void aBlockedListenerDoesNotHoldUpAnotherOfTheSameInstance() {
        RedisMq mq = bed.instance();
        Inbox<String> blocked = Inbox.of(mq, queue.settings(), this::holdIfSlow);
        queue.sendAll(mq, Collections.nCopies(20, "slow"));
        blocked.awaitRuns(4);
        String key = bed.key("other");
        Inbox<String> free = Inbox.of(mq, TestQueue.settings(Kind.LIST, key));

        mq.template().list(key).send("x");

        assertThat(free.awaitCompleted(1)).containsExactly("x");
    }

    private void holdIfSlow(MqMessage<String> message) throws Exception {
        if (message.payload().equals("slow")) {
            gate.pass();
        }
    }
}
