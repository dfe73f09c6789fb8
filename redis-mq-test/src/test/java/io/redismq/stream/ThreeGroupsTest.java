package io.redismq.stream;

import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.redismq.MqListenerContainer;
import io.redismq.MqMessage;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.TestStream;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("heavy")
class ThreeGroupsTest {

    private static final int SENDS = 1_000_000;
    private static final int LIMIT = 1000;

    @RegisterExtension
    final Bed bed = new Bed();

    private final TestStream stream = new TestStream(bed);

    @Test
    void aStoppedGroupLaterGetsAMillionEntriesAndTheStreamThenShrinks() {
        bed.use(RedisServer.start());
        RedisMq mq = stream.instance(settings -> settings.maxLength(LIMIT));
        List<Group> running = List.of(new Group(mq, "billing"), new Group(mq, "shipping"));
        var stopped = new Group(mq, "audit");
        eventually(() -> assertThat(stream.groups()).hasSize(3));
        stopped.listener.stop();

        for (int first = 0; first < SENDS; first += 10_000) {
            stream.send(
                    mq,
                    IntStream.range(first, first + 10_000)
                            .mapToObj(Integer::toString)
                            .toList());
        }
        running.forEach(Group::awaitEachEntryOnce);
        stream.assertSettlesAt(SENDS);

        stopped.listener.start();
        stopped.awaitEachEntryOnce();
        stream.awaitLength(LIMIT);
    }

    private final class Group {
        private final BitSet seen = new BitSet(SENDS);
        private final MqListenerContainer listener;

        Group(RedisMq mq, String name) {
            listener = mq.listeners().register(stream.group(name).build(), String.class, this::see);
        }

        void awaitEachEntryOnce() {
            await().atMost(Duration.ofMinutes(3))
                    .until(() -> listener.statistics().completed() >= SENDS);
            assertThat(listener.statistics().completed()).isEqualTo(SENDS);
            assertThat(seen.cardinality()).isEqualTo(SENDS);
        }

        private synchronized void see(MqMessage<String> message) {
            seen.set(Integer.parseInt(message.payload()));
        }
    }
}
