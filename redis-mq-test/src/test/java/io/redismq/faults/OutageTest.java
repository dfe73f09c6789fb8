package io.redismq.faults;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.SendException;
import io.redismq.SendException.Reason;
import io.redismq.setup.RedisMq;
import io.redismq.setup.RedisMqBuilder;
import io.redismq.support.Bed;
import io.redismq.support.Medium;
import io.redismq.test.FaultProxy;
import io.redismq.test.JavaProcess;
import io.redismq.test.RedisDeployment;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

@Execution(ExecutionMode.CONCURRENT)
class OutageTest {

    @RegisterExtension
    final Bed bed = new Bed();

    private final RedisServer redis =
            bed.closing(RedisServer.builder().appendOnly().start());
    private final FaultProxy network = bed.use(FaultProxy.to(redis));
    private final Traffic traffic = new Traffic();

    @Test
    @Tag("heavy")
    void aLongOutageLogsAFewLinesAndEndsWithinFiveSeconds() {
        JavaProcess worker = bed.closing(Program.child(Printer.class, redis).start());
        worker.awaitLine("listening");
        RedisMq producer = bed.instance();
        traffic.send(producer, 1);
        Stream.of(Medium.values()).forEach(medium -> worker.awaitLine("handled " + medium + "-1"));
        int linesBefore = worker.output().size();

        redis.kill();
        // Long enough for Lettuce's own reconnect delay to pass five seconds.
        sleepUninterruptibly(Duration.ofSeconds(9));
        redis.restart();

        traffic.send(producer, 1);
        Stream.of(Medium.values())
                .forEach(medium -> worker.awaitLine("handled " + medium + "-2", Duration.ofSeconds(5)));
        assertThat(worker.output().stream().skip(linesBefore).filter(line -> !line.startsWith("handled")))
                .hasSizeBetween(1, 8);
    }

    @Test
    void consumptionResumesWithinFifteenSecondsOfASilentStall() {
        traffic.listen(bed.instance());

        network.stallExisting();
        traffic.send(bed.instance(), 20);

        assertThat(traffic.awaitHandled()).isLessThan(Duration.ofSeconds(15));
    }

    @Test
    void anInstanceStartedWithRedisDownReportsItAndCatchesUp() {
        traffic.send(bed.instance(), 20);
        redis.stop();

        RedisMq late = bed.instance();
        traffic.listen(late);
        eventually(() -> assertThat(problems(late)).hasSize(3));
        redis.restart();

        assertThat(traffic.awaitHandled()).isLessThan(Duration.ofSeconds(5));
        eventually(() -> assertThat(problems(late)).isEmpty());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sendsFailWithinTheirTimeout(boolean silently) {
        RedisMq mq = bed.instance(builder -> builder.sendTimeout(Duration.ofSeconds(2)));
        traffic.send(mq, 1);
        interrupt(silently);
        long start = System.nanoTime();

        List<SendException> failures = Traffic.failuresOfSending(mq, () -> {});

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(3));
        assertThat(failures).extracting(SendException::reason).isSubsetOf(Reason.UNAVAILABLE, Reason.UNKNOWN);
        network.heal();
    }

    @Test
    void aRefusedSendIsNotStoredLater() {
        network.refuse();
        RedisMq mq = bed.instance(builder -> builder.sendTimeout(Duration.ofSeconds(2)));

        assertThat(Traffic.failuresOfSending(mq, () -> {})).allMatch(SendException::isRefused);
        network.heal();

        traffic.send(mq, 1);
        traffic.listen(mq);
        traffic.awaitEachHandledOnce(List.of(redis));
        assertThat(traffic.starts()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOutageThatOutlastsEveryLeaseRepeatsNothing(boolean silently) {
        Duration lease = Duration.ofSeconds(3);
        var finish = new CountDownLatch(1);
        RedisMq busy = bed.instance();
        traffic.listen(busy, settings -> settings.lease(lease), message -> finish.await());
        traffic.send(busy, 2);
        traffic.awaitStarts(6);
        traffic.listen(bed.instance(), settings -> settings.lease(lease), message -> {});

        interrupt(silently);
        sleepUninterruptibly(lease.plusMillis(500));
        network.heal();

        Bed.throughout(lease.plusSeconds(1), () -> assertThat(traffic.starts()).isEqualTo(6));
        finish.countDown();
        traffic.awaitEachHandledOnce(List.of(redis));
    }

    @Test
    void aShortCommandTimeoutLosesNothingAndLeaksNoConnection() {
        LettuceConnectionFactory impatient =
                RedisDeployment.connect(network.properties(), client -> client.commandTimeout(Duration.ofMillis(500)));
        bed.closing(impatient::destroy);
        RedisMq mq = bed.closing(RedisMq.builder(impatient).build());
        mq.start();
        traffic.listen(mq);
        traffic.send(mq, 10);

        network.delay(Duration.ofMillis(700));
        traffic.send(mq, 10);
        network.delay(Duration.ZERO);

        traffic.awaitEachHandledOnce(List.of(redis));
        mq.close();
        eventually(() -> assertThat(network.connectionCount()).isZero());
    }

    private void interrupt(boolean silently) {
        if (silently) {
            network.stallAll();
        } else {
            network.refuse();
        }
    }

    private static List<String> problems(RedisMq mq) {
        return mq.listeners().all().stream()
                .flatMap(listener -> Stream.ofNullable(listener.statistics().problem()))
                .toList();
    }

    static final class Printer implements Program {
        @Override
        public void run(RedisMqBuilder builder) throws InterruptedException {
            RedisMq mq = builder.build();
            new Traffic()
                    .listen(mq, settings -> settings, message -> System.out.println("handled " + message.payload()));
            mq.start();
            System.out.println("listening");
            Thread.currentThread().join();
        }
    }
}
