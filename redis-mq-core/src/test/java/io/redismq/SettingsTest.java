package io.redismq;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.redismq.DestinationSettings.Overflow;
import io.redismq.ListenerSettings.Ack;
import io.redismq.setup.RedisMq;
import io.redismq.setup.RedisMqBuilder;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

class SettingsTest {

    @Test
    void theDefaultsAreTheDocumentedOnes() {
        ListenerSettings settings =
                ListenerSettings.builder("jobs").list("jobs").build();

        assertThat(settings.concurrency()).isEqualTo(4);
        assertThat(settings.ack()).isEqualTo(Ack.AUTO);
        assertThat(settings.lease()).hasSeconds(30);
        assertThat(settings.handlerTimeout()).hasMinutes(30);
        assertThat(settings.retry())
                .isEqualTo(new RetrySettings(3, Duration.ofSeconds(10), 2, Duration.ofHours(1), List.of(), null));
        assertThat(settings.stream())
                .isEqualTo(new ListenerSettings.StreamReading("earliest", null, Duration.ofMinutes(30), false, null));
    }

    @TestFactory
    Stream<DynamicTest> aListenerThatCannotWorkIsRefusedByName() {
        return Stream.of(
                listener("has no source", it -> it.list()),
                listener("blank source", it -> it.list(" ")),
                listener("names a source twice", it -> it.list("a", "a")),
                listener("group but reads no stream", it -> it.group("g")),
                listener("has no group", it -> it.stream("s")),
                listener("blank group", it -> it.stream("s").group("")),
                listener("group and broadcast", it -> it.stream("s").group("g").broadcast(true)),
                listener("broadcasts but reads no stream", it -> it.broadcast(true)),
                listener(
                        "broadcast and idempotency.key",
                        it -> it.stream("s").broadcast(true).idempotencyKey("id")),
                listener("pop-from but reads no list", it -> it.tasks("t").popFrom(PopFrom.RIGHT)),
                listener("is ordered, but tasks", it -> it.tasks("t").ordered(true)),
                listener(
                        "start-from 'yesterday'",
                        it -> it.stream("s").group("g").startFrom("yesterday")),
                listener("2 weights for 1 sources", it -> it.weights(List.of(1, 2))),
                listener("concurrency 0", it -> it.concurrency(0)),
                listener("lease PT0.03S", it -> it.lease(ofMillis(30))),
                listener("lease PT", it -> it.lease(ofDays(1_000_000))),
                listener("handler-timeout", it -> it.handlerTimeout(ZERO)),
                listener("retry.max-retries -1", it -> it.maxRetries(-1)),
                listener("retry.delay", it -> it.retryDelay(ofMillis(-1))),
                listener("retry.multiplier", it -> it.retryMultiplier(0.5)),
                listener("retry.multiplier", it -> it.retryMultiplier(Double.NaN)),
                listener("retry.max-age", it -> it.retryMaxAge(ZERO)),
                listener("batch.max-size", it -> it.batchMaxSize(0)),
                listener("foreign-claim-after", it -> it.foreignClaimAfter(ZERO)),
                listener("rate-limit 0", it -> it.rateLimit(0, ofMillis(1000))));
    }

    @TestFactory
    Stream<DynamicTest> aDestinationThatCannotWorkIsRefusedByName() {
        return Stream.of(
                destination(
                        "which only streams have",
                        DestinationSettings.list("jobs").maxLength(5)),
                destination(
                        "which only streams have",
                        DestinationSettings.list("jobs").groups(List.of("g"))),
                destination(
                        "which only lists have",
                        DestinationSettings.stream("jobs").popFrom(PopFrom.RIGHT)),
                destination("max-length -1", DestinationSettings.stream("jobs").maxLength(-1)),
                destination("max-age", DestinationSettings.stream("jobs").maxAge(ZERO)),
                destination(
                        "Remove delete-on-ack",
                        DestinationSettings.stream("jobs").maxLength(5).deleteOnAck(true)),
                destination("capacity 0", DestinationSettings.list("jobs").capacity(0)),
                destination("has no capacity", DestinationSettings.list("jobs").overflow(Overflow.DROP_OLDEST)),
                destination("partitions 0", DestinationSettings.list("jobs").partitions(0)),
                destination(
                        "is a task queue",
                        DestinationSettings.builder(QueueName.tasks("jobs")).capacity(1)));
    }

    @TestFactory
    Stream<DynamicTest> anInstanceThatCannotWorkIsRefusedByName() {
        DestinationSettings jobs = DestinationSettings.list("jobs").build();
        return Stream.of(
                instance("shutdown-timeout", it -> it.shutdownTimeout(ofMillis(-1))),
                instance("statistics-interval", it -> it.statisticsInterval(ofMillis(-1))),
                instance("max-message-size", it -> it.maxMessageSize(0)),
                instance("send.timeout", it -> it.sendTimeout(ZERO)),
                instance("send.min-replicas", it -> it.minReplicas(-1)),
                instance(
                        "Two destinations name list 'jobs'",
                        it -> it.destination(jobs).destination(jobs)));
    }

    private static DynamicTest listener(String mistake, UnaryOperator<ListenerSettingsBuilder> change) {
        return refused(
                () -> change.apply(ListenerSettings.builder("jobs").list("key")).build(), mistake, "Listener 'jobs'");
    }

    private static DynamicTest destination(String mistake, DestinationSettings.Builder settings) {
        return refused(settings::build, mistake, "'jobs'");
    }

    private static DynamicTest instance(String mistake, UnaryOperator<RedisMqBuilder> change) {
        // The factory is never started, so nothing connects.
        return refused(
                () -> change.apply(RedisMq.builder(new LettuceConnectionFactory()))
                        .build(),
                mistake);
    }

    private static DynamicTest refused(ThrowingCallable build, String... words) {
        return dynamicTest(
                words[0],
                () -> assertThatExceptionOfType(MqConfigurationException.class)
                        .isThrownBy(build)
                        .withMessageContainingAll(words)
                        .satisfies(mistake -> assertThat(mistake.fix()).isNotBlank()));
    }
}
