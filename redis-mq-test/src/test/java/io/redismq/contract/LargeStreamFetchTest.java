package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.TestQueue.GROUP;
import static io.redismq.support.TestQueue.numbers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.redismq.ListenerSettings;
import io.redismq.ListenerSettingsBuilder;
import io.redismq.MqListenerContainer;
import io.redismq.MqMessage;
import io.redismq.QueueName;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Gate;
import io.redismq.support.Inbox;
import io.redismq.support.TestQueue;
import io.redismq.support.TestStream;
import io.redismq.test.JavaProcess;
import io.redismq.test.RedisDeployment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only the first hundred entries of a fetch become pending, and the hundredth stays so until the lease ends. */
class LargeStreamFetchTest {

    private static final List<String> ENTRIES = numbers(500);

    @RegisterExtension
    final Bed bed = new Bed();

    private final TestQueue queue = new TestQueue(bed, QueueName.Kind.STREAM);
    private final RedisMq mq = bed.instance();
    private final Gate gate = new Gate();

    @Test
    void retentionKeepsAnUnfinishedEntryThatNeverWasPending() {
        var stream = new TestStream(bed);
        RedisMq trimming = stream.instance(settings -> settings.maxLength(0).groups(List.of(GROUP)));
        stream.send(trimming, ENTRIES);

        trimming.listeners().<String>registerBatch(inOneFetch(stream.group(GROUP)), String.class, batch -> {
            batch.messages().subList(0, 499).forEach(MqMessage::ack);
            gate.pass();
        });

        stream.assertSettlesAt(401);
        assertThat(stream.pending(GROUP)).isOne();
        gate.open();
        stream.awaitLength(0);
        assertThat(stream.pending(GROUP)).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {50, 100, 300})
    void afterSigkillAndTrimmingExactlyTheUnfinishedEntriesRun(int finished) {
        queue.sendAll(mq, ENTRIES);
        JavaProcess worker = bed.closing(JavaProcess.of(HangingWorker.class)
                .properties(bed.deployment().properties())
                .arguments(queue.key(), Integer.toString(finished))
                .start());
        worker.awaitLine("hanging");
        assertThat(pending()).isEqualTo(Math.max(1, 100 - finished));

        worker.kill();
        bed.redis().opsForStream().trim(queue.key(), 0);
        queue.expireLeases();
        Inbox<String> heir = Inbox.of(mq, queue.settings().concurrency(1));

        heir.awaitCompleted(500 - finished);
        queue.awaitDrained();
        assertThat(heir.payloads()).isEqualTo(ENTRIES.subList(finished, 500));
        assertThat(heir.statistics().lost()).isZero();
    }

    @Test
    void entriesThatAreGivenBackRunInOrderWithNoAttemptSpent() {
        queue.sendAll(mq, ENTRIES);
        ListenerSettings neverFull = queue.settings()
                .batchMaxSize(1000)
                .batchMaxWait(Duration.ofHours(1))
                .build();
        MqListenerContainer first = mq.listeners().<String>registerBatch(neverFull, String.class, batch -> {});
        eventually(() -> assertThat(first.statistics().buffered()).isEqualTo(500));
        assertThat(pending()).isEqualTo(100);

        first.stop();
        assertThat(pending()).isZero();
        bed.redis().opsForStream().trim(queue.key(), 0);
        Inbox<String> heir = Inbox.of(bed.instance(), queue.settings().concurrency(1));

        assertThat(heir.awaitCompleted(500)).isEqualTo(ENTRIES);
        assertThat(heir.runs()).extracting(MqMessage::attempt).containsOnly(1);
        queue.awaitDrained();
    }

    @Test
    void entriesAroundTheHundredthAreRetriedAndBuriedLikeAnyOther() {
        List<String> failing = List.of("0", "98", "99", "100", "499");
        Queue<String> runs = new ConcurrentLinkedQueue<>();
        queue.sendAll(mq, ENTRIES);

        mq.listeners().<String>registerBatch(inOneFetch(queue.settings().maxRetries(1)), String.class, batch -> {
            runs.addAll(batch.payloads());
            batch.messages().stream()
                    .filter(message -> failing.contains(message.payload()))
                    .forEach(message -> message.retryAfter(Duration.ZERO));
        });

        eventually(() -> assertThat(bed.deadLetters())
                .map(letter -> new String(letter.payload(), UTF_8))
                .containsExactlyInAnyOrderElementsOf(failing));
        queue.awaitDrained();
        assertThat(runs)
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(ENTRIES.stream(), failing.stream()).toList());
    }

    @ParameterizedTest
    @ValueSource(ints = {99, 100, 101, 250})
    void aFetchThatRunsOutOfRoomSkipsNothing(int position) {
        List<String> entries = new ArrayList<>(ENTRIES);
        entries.set(position, "x".repeat(300_000));
        Queue<Integer> lengths = new ConcurrentLinkedQueue<>();
        queue.sendAll(mq, entries);

        mq.listeners()
                .<String>registerBatch(
                        inOneFetch(queue.settings()),
                        String.class,
                        batch -> batch.payloads().forEach(payload -> lengths.add(payload.length())));

        eventually(() -> assertThat(List.copyOf(lengths)).isEqualTo(Lists.transform(entries, String::length)));
        queue.awaitDrained();
    }

    private long pending() {
        return bed.redis().opsForStream().pending(queue.key(), GROUP).getTotalPendingMessages();
    }

    private static ListenerSettings inOneFetch(ListenerSettingsBuilder settings) {
        return settings.concurrency(1).batchMaxSize(ENTRIES.size()).build();
    }

    /** Acknowledges the first members of its batch. */
    static final class HangingWorker {

        private HangingWorker() {}

        public static void main(String[] arguments) {
            RedisMq mq = RedisMq.builder(RedisDeployment.connect(System.getProperties()))
                    .build();
            ListenerSettings settings = inOneFetch(TestQueue.settings(QueueName.Kind.STREAM, arguments[0]));
            mq.listeners().<String>registerBatch(settings, String.class, batch -> {
                int finished = Integer.parseInt(arguments[1]);
                batch.messages().subList(0, finished).forEach(MqMessage::ack);
                while (mq.listeners().all().get(0).statistics().completed() < finished) {
                    Thread.sleep(10);
                }
                System.out.println("hanging");
                Thread.sleep(Long.MAX_VALUE);
            });
            mq.start();
        }
    }
}
