package io.redismq.contract;

import static io.redismq.support.Medium.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.MqMessage;
import io.redismq.QueueName;
import io.redismq.SendResult;
import io.redismq.Task;
import io.redismq.TaskOptions;
import io.redismq.TaskQueue;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Gate;
import io.redismq.support.Inbox;
import io.redismq.support.TestQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** During a burst, tasks leave the schedule before a worker is free for them. */
class FetchedAheadTaskTest {

    private static final int BURST = 500;
    private static final List<String> BEHIND = numbered("c", 50);

    @RegisterExtension
    final Bed bed = new Bed();

    private final TestQueue queue = new TestQueue(bed, QueueName.Kind.TASKS);
    private final RedisMq mq = bed.instance();
    private final TaskQueue tasks = mq.template().tasks(queue.key());
    private final Gate blocked = new Gate();
    private final Gate gate = new Gate();

    @Test
    void eachTaskBehindBlockedWorkersIsCancelledAndNeverRuns() throws Exception {
        Inbox<String> inbox = burstThenBlock(1);

        assertThat(tasks.cancelAll(BEHIND)).isEqualTo(BEHIND.size());

        assertThat(finish(inbox)).map(MqMessage::id).doesNotContainAnyElementsOf(BEHIND);
    }

    @Test
    void aReplacedTaskRunsOnlyInItsNewForm() throws Exception {
        Inbox<String> inbox = burstThenBlock(1);

        tasks.scheduleAll(due(BEHIND, "new"));

        assertThat(finish(inbox))
                .filteredOn(run -> BEHIND.contains(run.id()))
                .map(MqMessage::payload)
                .hasSameSizeAs(BEHIND)
                .containsOnly("new");
    }

    @Test
    void ifAbsentKeepsATaskThatHasNotStarted() throws Exception {
        Inbox<String> inbox = burstThenBlock(1);

        SendResult result = tasks.schedule(
                "c0", "new", Duration.ZERO, TaskOptions.builder().ifAbsent().build());

        assertThat(result.status()).isEqualTo(SendResult.Status.DUPLICATE);
        assertThat(finish(inbox)).map(MqMessage::payload).containsOnly("old");
    }

    @Test
    void aCancelledRetryNeverStarts() throws Exception {
        Inbox<String> inbox = burstThenBlock(2);

        assertThat(tasks.cancelAll(BEHIND)).isZero();
        int before = inbox.runs().size();

        assertThat(finish(inbox)).hasSize(before);
    }

    @Test
    void aCancelThatIsTrueNeverMeetsARun() {
        List<String> ids = numbered("t", 3000);
        tasks.scheduleAll(due(ids, "old"));
        Inbox<String> inbox = Inbox.of(mq, queue.settings(), task -> LockSupport.parkNanos(100_000));
        inbox.awaitRuns(200);

        List<CompletableFuture<Boolean>> cancels =
                ids.stream().map(tasks::cancelAsync).toList();

        Set<String> cancelled = IntStream.range(0, ids.size())
                .filter(i -> cancels.get(i).join())
                .mapToObj(ids::get)
                .collect(Collectors.toSet());
        assertThat(finish(inbox)).map(MqMessage::id).doesNotHaveDuplicates().noneMatch(cancelled::contains);
    }

    /** Each such write could wait to learn whether its own task has started. */
    @Test
    void tasksThatRescheduleThemselvesKeepFlowing() {
        tasks.scheduleAll(due(numbered("t", 3000), "old"));

        Inbox<String> inbox = Inbox.of(mq, queue.settings(), task -> {
            if (task.payload().equals("old")) {
                tasks.schedule(task.id(), "new", Duration.ZERO);
            }
        });

        inbox.awaitCompleted(6000);
        assertThat(finish(inbox)).hasSize(6000);
    }

    /** Returns the moment that the only worker blocks, in the given attempt of the task "b". */
    private Inbox<String> burstThenBlock(int attempt) throws Exception {
        tasks.scheduleAll(due(numbered("a", BURST), "old"));
        tasks.scheduleAll(due(List.of("b"), "old"));
        tasks.scheduleAll(due(BEHIND, "old"));
        Inbox<String> inbox = Inbox.of(mq, queue.settings().concurrency(1), task -> {
            if (task.attempt() < attempt) {
                task.retryAfter(Duration.ofMillis(100));
            } else if (task.id().equals("b")) {
                blocked.open();
                gate.pass();
            }
        });
        blocked.pass();
        return inbox;
    }

    private List<MqMessage<String>> finish(Inbox<String> inbox) {
        gate.open();
        queue.awaitDrained();
        return inbox.runs();
    }

    private static List<Task> due(List<String> ids, String payload) {
        return ids.stream().map(id -> Task.of(id, payload, Instant.EPOCH)).toList();
    }
}
