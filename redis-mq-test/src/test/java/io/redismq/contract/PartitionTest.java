package io.redismq.contract;

import static com.google.common.base.Preconditions.checkState;
import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Medium.numbered;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import io.lettuce.core.cluster.SlotHash;
import io.redismq.ListenerSettings;
import io.redismq.ListenerStatistics;
import io.redismq.MqConfigurationException;
import io.redismq.MqListenerContainer;
import io.redismq.MqSender;
import io.redismq.SendException;
import io.redismq.SendOptions;
import io.redismq.SendResult;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Medium;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(names = {"LIST", "STREAM"})
class PartitionTest {

    @RegisterExtension
    final Bed bed = new Bed();

    @Parameter
    Medium medium;

    private final String queue = bed.key("readings");
    private final Queue<String> handled = new ConcurrentLinkedQueue<>();

    /** The recipe that the manual gives to other programs. */
    private static String partitionKey(String key, int index, int partitions) {
        int slot = (2 * index + 1) * 8192 / partitions;
        int tag = 0;
        while (SlotHash.getSlot(Integer.toString(tag)) != slot) {
            tag++;
        }
        return "{" + tag + "}" + key + ":" + index;
    }

    @Test
    void messagesWithoutAKeyAreSpreadEvenly() {
        medium.sendAll(instance(4), queue, numbered("m", 400));

        assertThat(lengths(4)).containsOnly(100L);
    }

    @Test
    void aMessageKeyPicksItsPartitionByCrc32() {
        SendOptions options = SendOptions.builder().messageKey("gerät-7").build();

        medium.sender(instance(5), queue).sendAll(numbered("m", 10), payload -> options);

        long checksum = Hashing.crc32().hashString("gerät-7", UTF_8).padToLong();
        assertThat(lengths(5).get((int) (checksum % 5))).isEqualTo(10);
    }

    @Test
    void aRepeatedIdMeetsTheFirst() {
        MqSender sender = medium.sender(instance(4), queue);
        SendOptions options = SendOptions.builder().id("once").build();
        sender.send("m", options);

        assertThat(sender.sendAll(numbered("m", 4), payload -> options))
                .extracting(SendResult::status)
                .containsOnly(SendResult.Status.DUPLICATE);
    }

    @Test
    void aListenerCoversEveryPartitionAndItsStatisticsAddUp() {
        RedisMq mq = instance(12);
        List<String> sent = numbered("m", 240);
        ListenerSettings settings = medium.listener(queue).maxRetries(1).build();
        MqListenerContainer listener = mq.listeners().register(settings, String.class, message -> {
            checkState(!message.payload().endsWith("7"));
            handled.add(message.source());
        });

        medium.sendAll(mq, queue, sent);

        eventually(() -> assertThat(listener.statistics())
                .extracting(ListenerStatistics::completed, ListenerStatistics::retried, ListenerStatistics::dead)
                .containsExactly(216L, 24L, 24L));
        assertThat(handled).hasSize(216).containsOnly(queue);
    }

    @Test
    void otherProgramsPushToTheDocumentedKeys() {
        instance(3)
                .listeners()
                .register(
                        medium.listener(queue).payloadField("body").build(),
                        String.class,
                        message -> handled.add(message.payload()));

        for (int index = 0; index < 3; index++) {
            String key = partitionKey(queue, index, 3);
            if (medium == Medium.LIST) {
                bed.redis().opsForList().rightPush(key, "m" + index);
            } else {
                bed.redis().opsForStream().add(key, Map.of("body", "m" + index));
            }
        }

        eventually(() -> assertThat(handled).containsExactlyInAnyOrder("m0", "m1", "m2"));
    }

    @Test
    void anInstanceThatDisagreesOnTheNumberIsRefused() {
        instance(4);
        RedisMq unaware = bed.instance();
        String problem = "but in Redis it has 4";

        assertThatThrownBy(() -> instance(6))
                .isInstanceOf(MqConfigurationException.class)
                .hasMessageContaining(problem);
        assertThatThrownBy(() ->
                        unaware.listeners().register(medium.listener(queue).build(), String.class, message -> {}))
                .isInstanceOf(MqConfigurationException.class)
                .hasMessageContaining(problem);
        assertThatThrownBy(() -> medium.sender(unaware, queue).send("m"))
                .isInstanceOf(SendException.class)
                .hasMessageContaining(problem);
    }

    @Test
    void aQueueWithMessagesUnderItsPlainKeyCannotBePartitioned() {
        medium.sender(bed.instance(), queue).send("m");

        assertThatThrownBy(() -> instance(4))
                .isInstanceOf(MqConfigurationException.class)
                .hasMessageContaining("drain the queue");
    }

    private RedisMq instance(int partitions) {
        return bed.instance(builder -> builder.destination(
                medium.destination(queue).partitions(partitions).build()));
    }

    private List<Long> lengths(int partitions) {
        return IntStream.range(0, partitions)
                .mapToObj(index -> partitionKey(queue, index, partitions))
                .map(key -> medium == Medium.LIST
                        ? bed.redis().opsForList().size(key)
                        : bed.redis().opsForStream().size(key))
                .toList();
    }
}
