package io.redismq.contract;

import static com.google.common.base.Preconditions.checkState;
import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.DeadLetter;
import io.redismq.DestinationSettings;
import io.redismq.ListenerSettings;
import io.redismq.MqListener;
import io.redismq.MqListenerContainer;
import io.redismq.MqMessage;
import io.redismq.MqSender;
import io.redismq.RetrySettings;
import io.redismq.SendOptions;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Medium;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(names = {"LIST", "STREAM"})
class OrderingTest {

    record Reading(String device, int number) {}

    @RegisterExtension
    final Bed bed = new Bed();

    @Parameter
    Medium medium;

    private final String queue = bed.key("readings");
    private final Queue<Reading> handled = new ConcurrentLinkedQueue<>();
    private final Set<String> busyDevices = ConcurrentHashMap.newKeySet();
    private final Queue<Reading> overlapped = new ConcurrentLinkedQueue<>();

    @Test
    void eachKeyRunsInOrderAcrossInstancesAndRetries() {
        for (int i = 0; i < 3; i++) {
            listen(bed.instance(), message -> {
                checkState(message.payload().number() % 7 != 3 || message.attempt() == 3);
                store(message);
            });
        }

        List<Reading> sent = send(readings(30, 20));

        awaitInOrder(sent);
    }

    @Test
    void orderHoldsThroughRollingRestarts() {
        List<Reading> sent = send(readings(20, 60));
        Deque<RedisMq> fleet = new ArrayDeque<>();

        for (int round = 1; round <= 6; round++) {
            fleet.add(bed.instance());
            listen(fleet.getLast(), this::store);
            int progress = round * 150;
            eventually(() -> assertThat(handled).hasSizeGreaterThan(progress));
            if (fleet.size() > 1) {
                fleet.remove().close();
            }
        }

        awaitInOrder(sent);
    }

    @Test
    void rawPushesAreOrderedByTheExpressionAndAnUnreadableOneIsADeadLetter() {
        List<Reading> sent = readings(5, 20);
        bed.instance()
                .listeners()
                .register(
                        medium.listener(queue)
                                .ordered(true)
                                .messageKey("payload.device")
                                .build(),
                        Reading.class,
                        message -> {
                            checkState(message.payload().number() != 4 || message.attempt() == 2);
                            assertThat(message.messageKey())
                                    .isEqualTo(message.payload().device());
                            store(message);
                        });

        pushRaw("d0", "true");
        sent.forEach(reading -> pushRaw(reading.device(), Integer.toString(reading.number())));

        awaitInOrder(sent);
        eventually(() -> assertThat(bed.deadLetters()).hasSize(1));
    }

    @Test
    void differentKeysAndKeylessMessagesRunSideBySide() {
        var together = new CountDownLatch(4);
        RedisMq mq = bed.instance();
        listen(mq, message -> {
            together.countDown();
            together.await();
        });

        send(readings(2, 1));
        medium.sender(mq, queue).sendAll(readings(1, 2));

        eventually(() -> assertThat(together.getCount()).isZero());
    }

    @Test
    void aStuckKeyWaitsInRedisWhileTheOthersFlow() {
        var unstuck = new CountDownLatch(1);
        MqListenerContainer listener = listen(bed.instance(), message -> {
            if (message.payload().device().equals("d0")) {
                unstuck.await();
            }
            handled.add(message.payload());
        });

        List<Reading> stuck = send(readings(1, 2500));
        List<Reading> behind = send(List.of(new Reading("other", 0), new Reading("other", 1)));

        awaitInOrder(behind);
        assertThat(listener.statistics().buffered()).isZero();
        unstuck.countDown();
        awaitInOrder(Stream.concat(behind.stream(), stuck.stream()).toList());
    }

    @Test
    void aWaitingRetryHoldsItsKeyButNoWorker() {
        ListenerSettings settings = medium.listener(queue)
                .ordered(true)
                .concurrency(1)
                .retryDelay(Duration.ofHours(1))
                .build();
        bed.instance().listeners().register(settings, Reading.class, message -> {
            checkState(!message.payload().equals(new Reading("d0", 0)));
            store(message);
        });

        List<Reading> sent = send(readings(2, 10));

        awaitInOrder(
                sent.stream().filter(reading -> reading.device().equals("d1")).toList());
    }

    @Test
    void keysThatKeepFailingDoNotStarveANewOne() {
        ListenerSettings settings = medium.listener(queue)
                .ordered(true)
                .maxRetries(RetrySettings.UNLIMITED)
                .retryDelay(Duration.ZERO)
                .build();
        send(readings(50, 1));
        MqListenerContainer listener = bed.instance().listeners().register(settings, Reading.class, message -> {
            Thread.sleep(10);
            checkState(message.payload().device().equals("new"));
            store(message);
        });
        eventually(() -> assertThat(listener.statistics().retried()).isGreaterThan(50));

        awaitInOrder(send(List.of(new Reading("new", 0))));
    }

    @Test
    void aDeadLetterReleasesItsKey() {
        listen(bed.instance(), message -> {
            checkState(message.payload().number() != 0);
            store(message);
        });

        List<Reading> sent = send(readings(1, 4));

        awaitInOrder(sent.subList(1, 4));
        eventually(() ->
                assertThat(bed.deadLetters()).extracting(DeadLetter::messageKey).containsExactly("d0"));
    }

    @Test
    void aDelayedMessageJoinsItsKeyAtTheTail() {
        RedisMq mq = bed.instance();
        listen(mq, this::store);
        List<Reading> readings = readings(1, 3);
        SendOptions.Builder later = SendOptions.builder().messageKey("d0").delay(Duration.ofSeconds(1));
        SendOptions.Builder now = SendOptions.builder().messageKey("d0");

        medium.sender(mq, queue)
                .sendAll(
                        List.of(readings.get(2), readings.get(0), readings.get(1)),
                        reading -> (reading.number() == 2 ? later : now).build());

        awaitInOrder(readings);
    }

    @Test
    void batchesKeepEachKeyInOrderThoughTheyFail() {
        ListenerSettings settings =
                medium.listener(queue).ordered(true).batchMaxSize(10).build();
        var largest = new AtomicInteger();
        for (int i = 0; i < 2; i++) {
            bed.instance().listeners().registerBatch(settings, Reading.class, batch -> {
                largest.accumulateAndGet(batch.messages().size(), Math::max);
                batch.messages().forEach(one -> checkState(one.payload().number() != 2 || one.attempt() == 2));
                handled.addAll(batch.payloads());
            });
        }

        awaitInOrder(send(readings(40, 10)));
        assertThat(largest).hasValue(10);
    }

    @Test
    void orderHoldsOverPartitions() {
        DestinationSettings spread = medium.destination(queue).partitions(4).build();
        RedisMq mq = bed.instance(builder -> builder.destination(spread));
        listen(mq, this::store);
        listen(bed.instance(builder -> builder.destination(spread)), this::store);

        awaitInOrder(send(mq, readings(30, 10)));
    }

    private MqListenerContainer listen(RedisMq mq, MqListener<Reading> listener) {
        return mq.listeners().register(medium.listener(queue).ordered(true).build(), Reading.class, listener);
    }

    private void store(MqMessage<Reading> message) throws InterruptedException {
        Reading reading = message.payload();
        if (!busyDevices.add(reading.device())) {
            overlapped.add(reading);
        }
        Thread.sleep(ThreadLocalRandom.current().nextInt(3));
        handled.add(reading);
        busyDevices.remove(reading.device());
    }

    private List<Reading> send(List<Reading> readings) {
        return send(bed.instance(), readings);
    }

    private List<Reading> send(RedisMq mq, List<Reading> readings) {
        MqSender sender = medium.sender(mq, queue);
        sender.sendAll(
                readings,
                reading -> SendOptions.builder().messageKey(reading.device()).build());
        return readings;
    }

    private void pushRaw(String device, String number) {
        if (medium == Medium.LIST) {
            bed.redis().opsForList().rightPush(queue, "{\"device\":\"%s\",\"number\":%s}".formatted(device, number));
        } else {
            bed.redis().opsForStream().add(queue, Map.of("device", device, "number", number));
        }
    }

    private void awaitInOrder(List<Reading> expected) {
        eventually(() -> assertThat(handled.size()).isGreaterThanOrEqualTo(expected.size()));
        assertThat(byDevice(handled)).isEqualTo(byDevice(expected));
        assertThat(overlapped).isEmpty();
    }

    private static Map<String, List<Reading>> byDevice(Collection<Reading> readings) {
        return readings.stream().collect(Collectors.groupingBy(Reading::device));
    }

    private static List<Reading> readings(int devices, int each) {
        return IntStream.range(0, devices * each)
                .mapToObj(i -> new Reading("d" + i / each, i % each))
                .toList();
    }
}
