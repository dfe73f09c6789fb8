package io.redismq.faults;

import static com.google.common.base.Preconditions.checkState;
import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Medium.numbered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redismq.ListenerSettings;
import io.redismq.MqListenerContainer;
import io.redismq.MqSender;
import io.redismq.SendException;
import io.redismq.SendOptions;
import io.redismq.SendResult;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Medium;
import io.redismq.test.FaultProxy;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LostReplyTest {

    @RegisterExtension
    final Bed bed = new Bed();

    private final RedisServer redis = bed.use(RedisServer.start());
    private final FaultProxy network = bed.closing(FaultProxy.to(redis));
    private final RedisMq unlucky =
            bed.closing(RedisMq.builder(network.connectionFactory()).build());
    private final Traffic traffic = new Traffic();

    @BeforeEach
    void start() {
        unlucky.start();
    }

    @ParameterizedTest
    @CsvSource({"LIST, false", "STREAM, false", "TASKS, false", "LIST, true", "STREAM, true"})
    void whatALostFetchTookComesBackWithoutWaitingForItsLease(Medium medium, boolean ordered) {
        Queue<String> runs = new ConcurrentLinkedQueue<>();
        ListenerSettings settings = medium.listener("q")
                .lease(Duration.ofHours(1))
                .concurrency(1)
                .ordered(ordered)
                .messageKey("'key'")
                .build();
        MqListenerContainer listener = unlucky.listeners()
                .register(settings, String.class, message -> runs.add(message.payload() + "/" + message.attempt()));
        listener.stop();
        medium.sendAll(bed.instance(), "q", numbered("m", 3));

        network.swallowReplies();
        Bed.inBackground(listener::start);
        eventually(() -> assertThat(redis.commands().keys("*:mq:leases*")).hasSize(1));
        network.heal();

        eventually(() -> assertThat(runs).containsExactlyInAnyOrder("m0/1", "m1/1", "m2/1"));
        if (ordered) {
            assertThat(List.copyOf(runs)).isSorted();
        }
    }

    @Test
    void aLostSettleIsRepeatedAndCountsOnce() {
        var finish = new CountDownLatch(1);
        traffic.listen(unlucky, settings -> settings.retryDelay(Duration.ofSeconds(1)), message -> {
            finish.await();
            checkState(message.attempt() == 2);
        });
        traffic.send(bed.instance(), 1);
        traffic.awaitStarts(3);

        network.swallowReplies();
        finish.countDown();
        eventually(() -> assertThat(redis.commands().keys("*:mq:schedule*")).hasSize(3));
        network.heal();

        traffic.awaitEachHandledOnce(List.of(redis));
        assertThat(traffic.starts()).isEqualTo(6);
        eventually(() -> assertThat(unlucky.listeners().all())
                .extracting(MqListenerContainer::statistics)
                .allMatch(statistics -> statistics.completed() == 1 && statistics.retried() == 1));
    }

    @Test
    void aSendWhoseReplyIsLostHasAnUnknownFateAndIsStoredOnce() {
        traffic.listen(bed.instance());
        traffic.send(unlucky, 1);

        network.swallowReplies();
        List<SendException> failures = Traffic.failuresOfSending(unlucky, () -> {
            traffic.awaitStarts(6);
            network.heal();
        });

        assertThat(failures).extracting(SendException::reason).containsOnly(SendException.Reason.UNKNOWN);
        traffic.send(unlucky, 1);
        traffic.awaitEachHandledOnce(List.of(redis));
    }

    @ParameterizedTest
    @EnumSource(names = {"LIST", "STREAM"})
    void aSendWithAnIdIsSafeToRepeat(Medium medium) {
        MqSender sender = medium.sender(unlucky, "q");
        SendOptions once = SendOptions.builder().id("once").build();
        sender.send("warm-up", SendOptions.builder().id("warm-up").build());

        network.swallowReplies();
        CompletableFuture<SendResult> lost = sender.sendAsync("m", once);
        eventually(() -> assertThat(redis.commands().zcard("{q}:mq:sent")).isEqualTo(2));
        network.heal();

        assertThatThrownBy(lost::join).hasMessageContaining("may or may not have been stored");
        assertThat(sender.send("m", once).status()).isEqualTo(SendResult.Status.DUPLICATE);
    }
}
