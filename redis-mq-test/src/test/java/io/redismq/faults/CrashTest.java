package io.redismq.faults;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Bed.throughout;
import static io.redismq.support.TestQueue.numbers;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import io.redismq.MqMessage;
import io.redismq.QueueName.Kind;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Inbox;
import io.redismq.support.TestQueue;
import io.redismq.support.TestStream;
import io.redismq.test.JavaProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Real processes, ended by real signals. */
@Execution(ExecutionMode.CONCURRENT)
class CrashTest {

    private static final int MESSAGES = 20_000;

    @RegisterExtension
    final Bed bed = new Bed();

    @ParameterizedTest
    @EnumSource(names = {"LIST", "STREAM"})
    void sigkillInMidFlightLosesNothingAndKeepsIds(Kind kind) {
        var queue = new TestQueue(bed, kind);
        RedisMq mq = bed.instance();
        List<String> payloads = new ArrayList<>(numbers(MESSAGES));
        payloads.add(500, "hang");
        queue.sendAll(mq, payloads);
        JavaProcess worker = Worker.start(bed, kind.name(), queue.key());
        worker.awaitLine("started 600 ");

        worker.kill();
        Inbox<String> heir = Inbox.of(mq, queue.settings());

        eventually(() -> assertThat(heir.payloads().contains("hang")).isTrue());
        queue.awaitDrained();
        Map<String, String> started = Worker.started(worker);
        eventually(() -> assertThat(Sets.union(started.keySet(), Set.copyOf(heir.payloads()))
                        .size())
                .isEqualTo(payloads.size()));
        assertThat(heir.payloads()).doesNotHaveDuplicates();
        assertThat(heir.runs()).extracting(MqMessage::attempt).containsOnly(1);
        assertThat(heir.runs())
                .filteredOn(run -> started.containsKey(run.payload()))
                .hasSizeLessThan(300)
                .allSatisfy(run -> assertThat(run.id()).isEqualTo(started.get(run.payload())));
    }

    @ParameterizedTest
    @EnumSource(names = {"LIST", "STREAM"})
    void sigtermLosesAndRepeatsNothing(Kind kind) {
        var queue = new TestQueue(bed, kind);
        RedisMq mq = bed.instance();
        queue.sendAll(mq, numbers(MESSAGES));
        JavaProcess worker = Worker.start(bed, kind.name(), queue.key());
        worker.awaitLine("started 600 ");

        worker.terminate();
        worker.awaitExit();

        Set<String> started = Worker.started(worker).keySet();
        assertThat(worker.output()).endsWith("completed " + started.size() + ";");
        assertThat(queue.keys("leases")).isEmpty();
        List<String> rest = numbers(MESSAGES).stream()
                .filter(number -> !started.contains(number))
                .toList();
        assertThat(Inbox.of(mq, queue.settings().concurrency(1)).awaitCompleted(rest.size()))
                .isNotEmpty()
                .isEqualTo(rest);
        queue.awaitDrained();
    }

    @Tag("heavy")
    @ParameterizedTest
    @EnumSource(names = {"LIST", "STREAM"})
    void aLivingProcessKeepsItsMessageForFiveLeasesAndAFrozenOneDoesNot(Kind kind) {
        var queue = new TestQueue(bed, kind);
        queue.push("hang");
        JavaProcess worker = Worker.start(bed, kind.name(), queue.key());
        worker.awaitLine("started hang ");
        Inbox<String> rival = Inbox.of(bed.instance(), queue.settings());

        throughout(Worker.LEASE.multipliedBy(5), () -> assertThat(rival.runs()).isEmpty());
        worker.suspend();

        assertThat(rival.awaitCompleted(1)).containsExactly("hang");
        queue.awaitDrained();
    }

    @Test
    void aKilledInstancesConsumerIsRemovedOnceItHoldsNothing() {
        var stream = new TestStream(bed);
        stream.add("hang");
        JavaProcess worker = Worker.start(bed, "STREAM", stream.key());
        worker.awaitLine("started hang ");
        assertThat(stream.consumers(TestQueue.GROUP)).hasSize(1);

        worker.kill();
        Inbox<String> heir =
                Inbox.of(bed.instance(), stream.group(TestQueue.GROUP).consumerName("heir"));

        assertThat(heir.awaitCompleted(1)).containsExactly("hang");
        eventually(() -> assertThat(stream.consumers(TestQueue.GROUP)).isSubsetOf("heir"));
    }

    @Test
    void aKilledBroadcastListenerLeavesNothingThatPinsTheStream() {
        var stream = new TestStream(bed);
        RedisMq mq = stream.instance(settings -> settings.maxLength(5));
        JavaProcess worker = Worker.start(bed, "broadcast", stream.key());
        eventually(() -> assertThat(stream.groups()).hasSize(1));
        stream.add("hang");
        worker.awaitLine("started hang ");

        String group = stream.groups().get(0);
        assertThat(bed.redis().keys("*" + group)).isNotEmpty();

        worker.kill();
        stream.send(mq, numbers(200));

        stream.awaitLength(5);
        assertThat(stream.groups()).isEmpty();
        assertThat(bed.redis().keys("*" + group)).isEmpty();
    }
}
