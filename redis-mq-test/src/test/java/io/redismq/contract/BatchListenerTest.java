package io.redismq.contract;

import static com.google.common.base.Preconditions.checkState;
import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Medium.numbered;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.DeadLetter;
import io.redismq.ListenerSettingsBuilder;
import io.redismq.MqBatch;
import io.redismq.MqBatchListener;
import io.redismq.MqListenerContainer;
import io.redismq.MqMessage;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Medium;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource
class BatchListenerTest {

    @RegisterExtension
    final Bed bed = new Bed();

    @Parameter
    Medium medium;

    private final String queue = bed.key("rows");
    private final Queue<String> handled = new ConcurrentLinkedQueue<>();
    private final Queue<Integer> sizes = new ConcurrentLinkedQueue<>();

    @ParameterizedTest
    @CsvSource({"50, 3, 20", "50, 1, 400", "1500, 2, 20"})
    void batchesAreFullUnderABacklog(int size, int concurrency, int handlerMillis) {
        List<String> sent = send(numbered("m", size * concurrency * 3));

        listen(medium.listener(queue).batchMaxSize(size).concurrency(concurrency), batch -> {
            Thread.sleep(handlerMillis);
            store(batch);
        });

        awaitHandled(sent);
        assertThat(sizes).containsOnly(size);
    }

    @Test
    void aBatchThatIsNotFullWaitsForMaxWait() {
        long start = System.nanoTime();
        List<String> sent = send(numbered("m", 3));

        listen(medium.listener(queue).batchMaxWait(Duration.ofMillis(600)), this::store);

        awaitHandled(sent);
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(600));
        assertThat(sizes).containsExactly(3);
    }

    @Test
    void aBatchThatFillsUpWaitsNoLonger() {
        listen(medium.listener(queue).batchMaxSize(5).batchMaxWait(Duration.ofHours(1)), this::store);
        RedisMq producer = bed.instance();
        List<String> sent = numbered("m", 10);

        sent.forEach(payload -> medium.sendAll(producer, queue, List.of(payload)));

        awaitHandled(sent);
        assertThat(sizes).containsExactly(5, 5);
    }

    @Test
    void aThrowCondemnsOnlyTheBadMember() {
        List<String> good = numbered("m", 99);
        List<String> sent = new ArrayList<>(good);
        sent.add(37, "bad");
        send(sent);

        listen(medium.listener(queue).maxRetries(0), batch -> {
            checkState(!batch.payloads().contains("bad"));
            store(batch);
        });

        awaitHandled(good);
        eventually(() ->
                assertThat(bed.deadLetters()).extracting(DeadLetter::payload).containsExactly("bad".getBytes(UTF_8)));
    }

    @Test
    void membersSettledOneByOneStaySettledAfterAThrow() {
        send(List.of("ack", "retry", "defer", "dead", "open"));
        var first = new AtomicBoolean(true);

        listen(medium.listener(queue), batch -> {
            if (first.getAndSet(false)) {
                for (MqMessage<String> message : batch.messages()) {
                    switch (message.payload()) {
                        case "ack" -> message.ack();
                        case "retry" -> message.retryAfter(Duration.ZERO);
                        case "defer" -> message.defer(Duration.ZERO);
                        case "dead" -> message.deadLetter("unwanted");
                        default -> {}
                    }
                }
                throw new IllegalStateException();
            }
            batch.messages().forEach(message -> handled.add(message.payload() + message.attempt()));
        });

        awaitHandled(List.of("retry2", "defer1", "open2"));
        eventually(() ->
                assertThat(bed.deadLetters()).extracting(DeadLetter::cause).containsExactly("unwanted"));
    }

    @Test
    void anUndecodableMemberNeverReachesTheBatch() {
        send(List.of("1", "two", "3"));

        bed.instance()
                .listeners()
                .registerBatch(
                        medium.listener(queue).build(),
                        Integer.class,
                        batch -> batch.payloads().forEach(number -> handled.add("#" + number)));

        awaitHandled(List.of("#1", "#3"));
        eventually(() -> assertThat(bed.deadLetters()).hasSize(1));
    }

    @Test
    void anIdempotencyKeyTakesEffectOnceWithinAndAcrossBatches() {
        List<String> distinct = numbered("m", 30);
        send(distinct.stream().flatMap(payload -> Stream.of(payload, payload)).toList());
        send(distinct);
        var failOnce = new AtomicBoolean(true);

        MqListenerContainer listener =
                listen(medium.listener(queue).batchMaxSize(20).idempotencyKey("payload"), batch -> {
                    checkState(!failOnce.getAndSet(false));
                    store(batch);
                });

        eventually(() -> assertThat(listener.statistics().duplicates()).isEqualTo(60));
        awaitHandled(distinct);
    }

    private MqListenerContainer listen(ListenerSettingsBuilder settings, MqBatchListener<String> listener) {
        return bed.instance().listeners().registerBatch(settings.build(), String.class, listener);
    }

    private List<String> send(List<String> payloads) {
        medium.sendAll(bed.instance(), queue, payloads);
        return payloads;
    }

    private void store(MqBatch<String> batch) {
        sizes.add(batch.payloads().size());
        handled.addAll(batch.payloads());
    }

    private void awaitHandled(List<String> expected) {
        eventually(() -> assertThat(handled.size()).isGreaterThanOrEqualTo(expected.size()));
        assertThat(handled.stream().sorted().toList())
                .isEqualTo(expected.stream().sorted().toList());
    }
}
