package io.redismq.faults;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Medium.numbered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import io.redismq.ListenerSettingsBuilder;
import io.redismq.MqListener;
import io.redismq.SendException;
import io.redismq.SendResult;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Leftovers;
import io.redismq.support.Medium;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Messages through a list, a stream and a task queue at once, so that each fault is suffered by all three. */
final class Traffic {

    /** Every queue is in this key's slot. */
    static final String SLOT = "{q}";

    private final Multiset<String> sent = ConcurrentHashMultiset.create();
    private final Multiset<String> started = ConcurrentHashMultiset.create();
    private final Multiset<String> handled = ConcurrentHashMultiset.create();
    private final AtomicInteger rounds = new AtomicInteger();

    static String queue(Medium medium) {
        return SLOT + medium;
    }

    void listen(RedisMq mq) {
        listen(mq, settings -> settings, message -> {});
    }

    void listen(RedisMq mq, UnaryOperator<ListenerSettingsBuilder> settings, MqListener<String> work) {
        for (Medium medium : Medium.values()) {
            mq.listeners()
                    .register(settings.apply(medium.listener(queue(medium))).build(), String.class, message -> {
                        started.add(message.payload());
                        work.onMessage(message);
                        handled.add(message.payload());
                    });
        }
    }

    /** Sends this many new messages to each queue. */
    void send(RedisMq mq, int count) {
        int round = rounds.incrementAndGet();
        for (Medium medium : Medium.values()) {
            List<String> payloads = numbered(medium + "-" + round + "-", count);
            medium.sendAll(mq, queue(medium), payloads);
            sent.addAll(payloads);
        }
    }

    /** Sends without a break while the fault is at work. Only confirmed messages are expected to arrive. */
    void sendDuring(RedisMq mq, Runnable fault) {
        CompletableFuture<Void> over = Bed.inBackground(fault);
        while (!over.isDone()) {
            try {
                send(mq, 5);
            } catch (SendException unconfirmed) {
                assertThat(unconfirmed.reason()).isIn(SendException.Reason.UNAVAILABLE, SendException.Reason.UNKNOWN);
            }
            sleepUninterruptibly(Duration.ofMillis(5));
        }
        over.join();
    }

    int starts() {
        return started.size();
    }

    void awaitStarts(int count) {
        eventually(() -> assertThat(starts()).isGreaterThanOrEqualTo(count));
    }

    /** Returns how long it took. */
    Duration awaitHandled() {
        long start = System.nanoTime();
        eventually(() -> assertThat(Sets.difference(sent.elementSet(), handled.elementSet()).stream()
                        .limit(10))
                .as("messages not handled")
                .isEmpty());
        return Duration.ofNanos(System.nanoTime() - start);
    }

    /** Waits until Redis has nothing left that could run again. */
    void awaitDrained(List<RedisServer> primaries) {
        awaitHandled();
        eventually(() -> assertThat(Leftovers.on(primaries)).isEmpty());
    }

    void awaitEachHandledOnce(List<RedisServer> primaries) {
        awaitDrained(primaries);
        assertThat(handled.entrySet())
                .as("repeats")
                .filteredOn(entry -> entry.getCount() > 1)
                .isEmpty();
    }

    /** The outcome of one send to each queue, all of which must fail. */
    static List<SendException> failuresOfSending(RedisMq mq, Runnable meanwhile) {
        List<CompletableFuture<SendResult>> sends = Stream.of(Medium.values())
                .map(medium -> medium.sendAsync(mq, queue(medium), "unconfirmed " + medium))
                .toList();
        meanwhile.run();
        return sends.stream()
                .map(send -> (SendException) catchThrowableOfType(CompletionException.class, send::join)
                        .getCause())
                .toList();
    }
}
