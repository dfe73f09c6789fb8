package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redismq.DestinationSettings;
import io.redismq.ListenerSettings;
import io.redismq.ListenerSettingsBuilder;
import io.redismq.MqSender;
import io.redismq.RedisMqTemplate;
import io.redismq.SendException;
import io.redismq.SendOptions;
import io.redismq.SendResult;
import io.redismq.SendResult.Status;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A send with an id that its destination has seen stores nothing. */
class DeduplicationTest {
    private static final SendOptions ORDER_17 =
            SendOptions.builder().id("order-17").build();

    @RegisterExtension
    final Bed bed = new Bed();

    private final String key = bed.key("orders");

    private RedisMq instance(DestinationSettings.Builder destination) {
        return bed.instance(builder -> builder.destination(destination.build()));
    }

    @ParameterizedTest
    @CsvSource({"false,false,1", "true,false,1", "false,true,1", "true,true,1", "false,false,4"})
    void twentyThreadsOnTwoInstancesSendOneIdAndOneIsStored(boolean stream, boolean delayed, int partitions)
            throws Exception {
        var destination =
                (stream ? DestinationSettings.stream(key) : DestinationSettings.list(key)).partitions(partitions);
        List<RedisMq> fleet = List.of(instance(destination), instance(destination));
        Function<RedisMq, MqSender> sender =
                mq -> stream ? mq.template().stream(key) : mq.template().list(key);
        SendOptions options = delayed
                ? SendOptions.builder()
                        .id("order-17")
                        .delay(Duration.ofMillis(50))
                        .build()
                : ORDER_17;
        var together = new CyclicBarrier(20);
        ExecutorService threads = Executors.newFixedThreadPool(20);
        bed.<AutoCloseable>closing(threads::shutdownNow);
        List<Future<SendResult>> sends = IntStream.range(0, 20)
                .mapToObj(i -> threads.submit(() -> {
                    together.await();
                    return sender.apply(fleet.get(i % 2)).send("order", options);
                }))
                .toList();
        List<SendResult> results = new ArrayList<>();
        for (Future<SendResult> send : sends) {
            results.add(send.get());
        }
        assertThat(results).extracting(SendResult::id).containsOnly("order-17");
        assertThat(results)
                .extracting(SendResult::status)
                .containsOnlyOnce(Status.STORED)
                .containsOnly(Status.STORED, Status.DUPLICATE);

        // These fall due after any copy would, and one goes to each partition.
        sender.apply(fleet.get(0))
                .sendAll(
                        Collections.nCopies(partitions, "end"),
                        text -> SendOptions.builder()
                                .delay(Duration.ofMillis(60))
                                .build());
        List<String> received = new CopyOnWriteArrayList<>();
        ListenerSettingsBuilder settings = ListenerSettings.builder("all").concurrency(1);
        fleet.get(0)
                .listeners()
                .register(
                        (stream ? settings.stream(key).group("g") : settings.list(key)).build(),
                        String.class,
                        message -> received.add(message.payload()));
        eventually(() -> assertThat(Collections.frequency(received, "end")).isEqualTo(partitions));
        assertThat(received).containsOnlyOnce("order");
    }

    @Test
    void anIdIsKnownWithinABatchAndAfterItsMessageHasGoneButNotAtAnotherDestination() {
        RedisMqTemplate mq = bed.instance().template();
        assertThat(mq.list(key)
                        .sendAll(
                                List.of("a", "b", "a", "A"),
                                text -> SendOptions.builder().id(text).build()))
                .extracting(SendResult::status)
                .containsExactly(Status.STORED, Status.STORED, Status.DUPLICATE, Status.STORED);
        bed.redis().delete(key);
        SendOptions again = SendOptions.builder().id("a").build();
        assertThat(mq.list(key).send("a", again).status()).isEqualTo(Status.DUPLICATE);
        assertThat(mq.list(bed.key("other")).send("a", again).status()).isEqualTo(Status.STORED);
    }

    @Test
    void anIdIsForgottenAndSweptAfterTheWindow() {
        // Without braces, so that the name of its set of ids is known.
        String plain = "swept-ids";
        MqSender sender =
                instance(DestinationSettings.stream(plain).dedupWindow(Duration.ofMillis(200))).template().stream(
                        plain);
        sender.send("order", ORDER_17);
        eventually(() -> assertThat(sender.send("order", ORDER_17).status()).isEqualTo(Status.STORED));
        assertThat(bed.redis().opsForStream().size(plain)).isEqualTo(2);
        eventually(
                () -> assertThat(bed.redis().hasKey("{" + plain + "}:mq:sent")).isFalse());
    }

    @Test
    void aRefusedSendDoesNotUseUpItsId() {
        MqSender sender =
                instance(DestinationSettings.list(key).capacity(1)).template().list(key);
        bed.redis().opsForValue().set(key, "not a list");
        assertThatThrownBy(() -> sender.send("order", ORDER_17)).isInstanceOf(SendException.class);
        bed.redis().delete(key);
        sender.send("fills the list");
        assertThatThrownBy(() -> sender.send("order", ORDER_17)).hasMessageContaining("capacity");
        bed.redis().delete(key);
        assertThat(sender.send("order", ORDER_17).status()).isEqualTo(Status.STORED);
        assertThat(sender.send("order", ORDER_17).status()).isEqualTo(Status.DUPLICATE);
    }
}
