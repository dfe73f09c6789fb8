package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Finished.awaitFinished;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.redismq.DeadLetter;
import io.redismq.DestinationSettings;
import io.redismq.IdempotencyGuard;
import io.redismq.IdempotencyGuard.Claim;
import io.redismq.IdempotencyGuard.State;
import io.redismq.ListenerSettings;
import io.redismq.ListenerSettingsBuilder;
import io.redismq.MqConfigurationException;
import io.redismq.MqListener;
import io.redismq.MqListenerContainer;
import io.redismq.SendOptions;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Redis guard, on listeners and by hand. */
class GuardTest {
    private static final Duration HOUR = Duration.ofHours(1);

    record Payment(@Nullable String orderId, int cents) {}

    @RegisterExtension
    final Bed bed = new Bed();

    private final String key = bed.key("payments");
    private final List<String> runs = new CopyOnWriteArrayList<>();
    private final RedisMq mq = bed.instance();

    private ListenerSettingsBuilder guarded(String id) {
        return ListenerSettings.builder(id).idempotencyKey("payload").retryDelay(Duration.ofMillis(1));
    }

    private MqListenerContainer listen(RedisMq on, ListenerSettingsBuilder settings, MqListener<String> then) {
        return on.listeners().register(settings.build(), String.class, message -> {
            runs.add(message.payload() + "#" + message.attempt());
            then.onMessage(message);
        });
    }

    private MqListenerContainer listen(ListenerSettingsBuilder settings) {
        return listen(mq, settings, message -> {});
    }

    @Test
    void aFinishedKeyIsSkippedAndAcknowledged() {
        MqListenerContainer listener = mq.listeners()
                .register(
                        ListenerSettings.builder("billing")
                                .list(key)
                                .idempotencyKey("payload.orderId")
                                .build(),
                        Payment.class,
                        message -> runs.add(message.payload().orderId()));
        mq.template().list(key).sendAll(List.of(new Payment("a", 1), new Payment("b", 2), new Payment("a", 3)));
        awaitFinished(3, listener);
        assertThat(runs).containsExactlyInAnyOrder("a", "b");
        assertThat(listener.statistics().duplicates()).isOne();
    }

    @Test
    void tenThousandKeysSentFourTimesEachToTwoInstancesRunTenThousandTimes() {
        var counts = new AtomicIntegerArray(10_000);
        MqListenerContainer[] listeners = Stream.of(mq, bed.instance())
                .map(on -> on.listeners()
                        .register(
                                guarded("count").list(key).build(),
                                Integer.class,
                                message -> counts.incrementAndGet(message.payload())))
                .toArray(MqListenerContainer[]::new);
        // Two copies are neighbours, so they race; the other two come at any time.
        List<Integer> scattered =
                new ArrayList<>(IntStream.range(0, 20_000).mapToObj(i -> i / 2).toList());
        var neighbours = CompletableFuture.runAsync(() -> mq.template()
                .list(key)
                .sendAll(IntStream.range(0, 20_000).mapToObj(i -> i / 2).toList()));
        Collections.shuffle(scattered, new Random(5));
        mq.template().list(key).sendAll(scattered);
        neighbours.join();
        awaitFinished(40_000, listeners);
        assertThat(IntStream.range(0, 10_000).map(counts::get).distinct()).containsExactly(1);
    }

    @Test
    void aKeyInProgressElsewhereDefersWithoutSpendingAnAttempt() {
        Claim elsewhere = mq.idempotencyGuard().begin(key, "a", HOUR);
        MqListenerContainer listener =
                listen(guarded("one").list(key).idempotencyScope(key).maxRetries(0));
        mq.template().list(key).sendAll(List.of("a", "b"));
        awaitFinished(1, listener);
        assertThat(runs).containsExactly("b#1");
        mq.idempotencyGuard().release(elsewhere);
        awaitFinished(2, listener);
        assertThat(runs).containsExactly("b#1", "a#1");
        assertThat(mq.idempotencyGuard().begin(key, "a", HOUR).state()).isEqualTo(State.DONE);
    }

    @Test
    void aFailureOrADeadLetterReleasesTheKey() {
        MqListenerContainer listener =
                listen(mq, guarded("one").list(key).lease(HOUR).maxRetries(1), message -> {
                    if (runs.size() < 3) {
                        throw new IOException("not yet");
                    }
                });
        mq.template().list(key).send("a");
        awaitFinished(1, listener);
        mq.template().list(key).send("a");
        awaitFinished(2, listener);
        assertThat(runs).containsExactly("a#1", "a#2", "a#1");
    }

    @Test
    void aSlowHandlerKeepsItsKeyPastTheLease() {
        Duration lease = Duration.ofSeconds(2);
        var release = new CompletableFuture<Boolean>();
        MqListenerContainer slow =
                listen(mq, guarded("slow").list(key).idempotencyScope(key).lease(lease), message -> release.join());
        mq.template().list(key).send("a");
        eventually(() -> assertThat(runs).hasSize(1));
        MqListenerContainer other =
                listen(bed.instance(), guarded("other").list(bed.key("other")).idempotencyScope(key), message -> {});
        mq.template().list(bed.key("other")).send("a");
        await().during(lease.multipliedBy(2).plusSeconds(1))
                .atMost(Bed.PATIENCE)
                .until(() -> runs.size() == 1);
        release.complete(true);
        awaitFinished(2, slow, other);
        assertThat(runs).hasSize(1);
    }

    @Test
    void aStoppedListenerFreesTheKeysItHadNotStarted() {
        List<String> keys = IntStream.range(0, 3000).mapToObj(String::valueOf).toList();
        mq.template().list(key).sendAll(keys);
        var release = new CompletableFuture<Boolean>();
        MqListenerContainer first =
                listen(mq, guarded("first").list(key).lease(HOUR).concurrency(1), message -> {
                    if (message.payload().equals("1000")) {
                        release.join();
                    }
                });
        eventually(() -> assertThat(runs).contains("1000#1"));
        var stopped = CompletableFuture.runAsync(first::stop);
        eventually(() -> assertThat(first.statistics().buffered()).isZero());
        release.complete(true);
        stopped.join();
        awaitFinished(3000, first, listen(guarded("second").list(key)));
        assertThat(runs).hasSize(3000).doesNotHaveDuplicates();
    }

    @Test
    void eachSourceAndGroupHasItsOwnKeysUnlessAScopeSharesThem() {
        String stream = bed.key("stream");
        MqListenerContainer[] own = {
            listen(guarded("lists").list(key, bed.key("second"))),
            listen(guarded("tasks").tasks(key)),
            listen(guarded("billing").stream(stream).group("billing")),
            listen(guarded("mail").stream(stream).group("mail"))
        };
        MqListenerContainer[] sharing = {
            listen(guarded("x").stream(stream).group("x").idempotencyScope(key)),
            listen(guarded("y").stream(stream).group("y").idempotencyScope(key))
        };
        mq.template().list(key).send("a");
        mq.template().list(bed.key("second")).send("a");
        mq.template().tasks(key).schedule("id", "a", Duration.ZERO);
        mq.template().stream(stream).send("a");
        awaitFinished(5, own);
        awaitFinished(2, sharing);
        assertThat(runs).hasSize(6);
    }

    @Test
    void thePartitionsOfAQueueShareItsKeysAndAnOrderedListenerKeepsItsOrder() {
        RedisMq partitioned = bed.instance(builder ->
                builder.destination(DestinationSettings.list(key).partitions(4).build()));
        partitioned.template().list(key).sendAll(Collections.nCopies(8, "same"));
        partitioned
                .template()
                .list(key)
                .sendAll(
                        List.of("1", "2", "1", "3", "2", "4"),
                        text -> SendOptions.builder().messageKey("k").build());
        awaitFinished(14, listen(partitioned, guarded("one").list(key).ordered(true), message -> {}));
        assertThat(runs).hasSize(5).containsSubsequence("1#1", "2#1", "3#1", "4#1");
    }

    @Test
    void batchesAndManualAcksAreGuardedMemberByMember() {
        mq.template().list(key).sendAll(List.of("a", "b", "a", "retried"));
        MqListenerContainer listener = mq.listeners()
                .registerBatch(
                        guarded("one")
                                .list(key)
                                .ack(ListenerSettings.Ack.MANUAL)
                                .build(),
                        String.class,
                        batch -> batch.messages().forEach(message -> {
                            runs.add(message.payload());
                            boolean again = message.payload().equals("retried") && message.attempt() == 1;
                            CompletableFuture.runAsync(again ? () -> message.retryAfter(Duration.ZERO) : message::ack);
                        }));
        awaitFinished(4, listener);
        assertThat(runs).containsExactlyInAnyOrder("a", "b", "retried", "retried");
    }

    @Test
    void longKeysThatDifferAtTheEndStayApart() {
        String prefix = "x".repeat(100_000);
        mq.template().list(key).sendAll(List.of(prefix + 1, prefix + 2, prefix + 1));
        awaitFinished(3, listen(guarded("one").list(key)));
        assertThat(runs).hasSize(2);
    }

    @Test
    void keysPastTheirRetentionAreSweptAndRunAgain() {
        MqListenerContainer listener = mq.listeners()
                .register(
                        guarded("one")
                                .list(key)
                                .idempotencyScope("swept")
                                .idempotencyRetention(Duration.ofMillis(200))
                                .build(),
                        Integer.class,
                        message -> {});
        IdempotencyGuard guard = mq.idempotencyGuard();
        guard.complete(guard.begin("swept", "kept", HOUR), HOUR);
        mq.template().list(key).sendAll(IntStream.range(0, 2500).boxed().toList());
        awaitFinished(2500, listener);
        eventually(() -> assertThat(bed.redis().opsForZSet().range("{mq:guard:swept}:mq:done", 0, 1))
                .containsExactly("kept"));
        mq.template().list(key).send(0);
        eventually(() -> assertThat(listener.statistics().completed()).isEqualTo(2501));
    }

    @ParameterizedTest
    @ValueSource(strings = {"payload.orderId", "payload.orderId.trim()", "1 / payload.cents + payload.orderId"})
    void aNullOrFailingKeyIsADeadLetterThatNamesTheExpression(String expression) {
        MqListenerContainer listener = mq.listeners()
                .register(
                        guarded("one").list(key).idempotencyKey(expression).build(),
                        Payment.class,
                        message -> runs.add(message.payload().orderId()));
        mq.template().list(key).sendAll(List.of(new Payment(null, 0), new Payment("good", 1)));
        awaitFinished(2, listener);
        eventually(() -> assertThat(bed.deadLetters())
                .singleElement()
                .extracting(DeadLetter::cause)
                .asString()
                .contains(expression));
        assertThat(runs).containsExactly("good");
    }

    @ParameterizedTest
    @ValueSource(strings = {"payload.", "payload.orderNo", "orderId", "#{payload.orderId}"})
    void anInvalidExpressionFailsTheStart(String expression) {
        assertThatThrownBy(() -> mq.listeners()
                        .register(
                                guarded("one")
                                        .list(key)
                                        .idempotencyKey(expression)
                                        .build(),
                                Payment.class,
                                message -> {}))
                .isInstanceOf(MqConfigurationException.class)
                .hasMessageContaining(expression);
    }

    @Test
    void byHandOneOwnerAtATimeWorksOnAKey() {
        IdempotencyGuard guard = mq.idempotencyGuard();
        Claim claim = guard.begin(key, "order-17", Duration.ofMinutes(1));
        if (claim.state() == State.ACQUIRED) {
            runs.add("charge");
            // Others see the key in progress until it is completed or released.
            Claim second = guard.begin(key, "order-17", HOUR);
            assertThat(second.state()).isEqualTo(State.IN_PROGRESS);
            assertThat(List.of(guard.release(second), guard.renew(second, HOUR), guard.complete(second, HOUR)))
                    .containsOnly(false);
            guard.complete(claim, Duration.ofDays(1));
        }
        assertThat(runs).hasSize(1);
        assertThat(guard.release(claim)).isFalse();
        assertThat(guard.begin(key, "order-17", HOUR).state()).isEqualTo(State.DONE);
    }

    @Test
    void byHandWorkRunsUntilItHasSucceededOnce() {
        IdempotencyGuard guard = mq.idempotencyGuard();
        assertThatThrownBy(() -> once(guard, key, () -> {
                    throw new IllegalStateException("declined");
                }))
                .hasMessage("declined");
        once(guard, key, () -> runs.add("first"));
        once(guard, key, () -> runs.add("second"));
        assertThat(runs).containsExactly("first");
    }

    private static void once(IdempotencyGuard guard, String requestId, Runnable work) {
        Claim claim = guard.begin("refunds", requestId, Duration.ofMinutes(1));
        if (claim.state() == State.ACQUIRED) {
            try {
                work.run();
            } catch (RuntimeException failure) {
                guard.release(claim);
                throw failure;
            }
            guard.complete(claim, Duration.ofDays(1));
        }
    }

    @Test
    void anOwnerWhoseLeaseRanOutCannotDisturbTheNext() {
        IdempotencyGuard guard = mq.idempotencyGuard();
        Claim stale = guard.begin(key, "a", Duration.ofMillis(20));
        var next = new AtomicReference<Claim>();
        eventually(() -> assertThat(
                        next.updateAndGet(last -> guard.begin(key, "a", HOUR)).state())
                .isEqualTo(State.ACQUIRED));
        assertThat(List.of(guard.renew(stale, HOUR), guard.release(stale), guard.complete(stale, HOUR)))
                .containsOnly(false);
        assertThat(List.of(guard.renew(next.get(), HOUR), guard.release(next.get())))
                .containsOnly(true);
        assertThat(guard.begin(key, "a", HOUR).state()).isEqualTo(State.ACQUIRED);
    }

    @Test
    void byHandAnEmptyKeyOrLeaseIsRefused() {
        assertThatThrownBy(() -> mq.idempotencyGuard().begin(key, "", HOUR)).hasMessageContaining("must not be empty");
        assertThatThrownBy(() -> mq.idempotencyGuard().begin(key, "a", Duration.ZERO))
                .hasMessageContaining("longer than zero");
    }
}
