package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Bed.throughout;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.ListenerSettings;
import io.redismq.ListenerSettingsBuilder;
import io.redismq.MqMessage;
import io.redismq.SendResult;
import io.redismq.SendResult.Status;
import io.redismq.Task;
import io.redismq.TaskOptions;
import io.redismq.TaskQueue;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Gate;
import io.redismq.support.Inbox;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scheduling, replacing, cancelling and asking about tasks. */
@Execution(ExecutionMode.CONCURRENT)
class TaskQueueTest {

    private static final TaskOptions IF_ABSENT =
            TaskOptions.builder().ifAbsent().build();

    @RegisterExtension
    final Bed bed = new Bed();

    private final String name = bed.key("tasks");
    private final RedisMq mq = bed.instance();
    private final TaskQueue tasks = mq.template().tasks(name);
    private final Gate gate = new Gate();

    record Order(String id) {}

    @AfterEach
    void releaseHandlers() {
        gate.open();
    }

    @Test
    void anOrderTimesOutUnlessItIsPaid() {
        Inbox<Order> timeouts = Inbox.of(mq, settings(), Order.class);
        var order = new Order("order-42");

        tasks.schedule(order.id(), order, Duration.ofMinutes(30));
        Optional<Duration> left = tasks.remaining(order.id());
        boolean prevented = tasks.cancel(order.id());
        tasks.schedule("unpaid", new Order("unpaid"), ofMillis(50));

        assertThat(left.orElseThrow()).isBetween(ofMinutes(29), ofMinutes(30));
        assertThat(prevented).isTrue();
        assertThat(timeouts.awaitCompleted(1)).containsExactly(new Order("unpaid"));
    }

    @Test
    void tasksRunInTheOrderOfTheirTimesAndNeverEarly() {
        Instant start = Instant.now().plusMillis(500);
        List<Integer> shuffled = new ArrayList<>(IntStream.range(0, 100).boxed().toList());
        Collections.shuffle(shuffled, new Random(4));
        tasks.scheduleAll(shuffled.stream()
                .map(i -> Task.of("t" + i, i, start.plusMillis(5L * i)))
                .toList());
        List<Duration> lateness = new CopyOnWriteArrayList<>();

        var inbox = new Inbox<Integer>(
                mq,
                settings().concurrency(1),
                Integer.class,
                task -> lateness.add(Duration.between(start.plusMillis(5L * task.payload()), Instant.now())));

        assertThat(inbox.awaitCompleted(100)).hasSize(100).isSorted();
        assertThat(lateness).noneMatch(Duration::isNegative);
    }

    @Test
    void aTaskCarriesItsIdHeadersAndTimes() {
        tasks.schedule(
                "订单:{1}",
                "body",
                ofMillis(40),
                TaskOptions.builder().header("tenant", "a").build());

        MqMessage<String> task = Inbox.of(mq, settings()).awaitRuns(1).get(0);

        assertThat(task.id()).isEqualTo("订单:{1}");
        assertThat(task.source()).isEqualTo(name);
        assertThat(task.headers()).isEqualTo(Map.of("tenant", "a"));
        assertThat(task.dueAt()).isEqualTo(requireNonNull(task.sentAt()).plusMillis(40));
    }

    @Test
    void aTimeInThePastFiresNowAndAFarOneWaits() {
        Inbox<String> inbox = Inbox.of(mq, settings());

        tasks.schedule("years", "years", ofDays(36_500));
        tasks.schedule("last instant", "last instant", Instant.MAX);
        tasks.schedule("longest", "longest", ofSeconds(Long.MAX_VALUE));
        tasks.schedule("negative", "negative", ofDays(-1));
        tasks.schedule("epoch", "epoch", Instant.EPOCH);
        tasks.schedule("first instant", "first instant", Instant.MIN);

        assertThat(inbox.awaitCompleted(3)).containsExactlyInAnyOrder("negative", "epoch", "first instant");
        assertThat(tasks.remaining("years").orElseThrow()).isBetween(ofDays(36_499), ofDays(36_500));
        assertThat(tasks.remaining("last instant").orElseThrow()).isGreaterThan(ofDays(365_000));
        assertThat(tasks.remaining("longest").orElseThrow()).isGreaterThan(ofDays(365_000));
    }

    @Test
    void theSameIdReplacesPayloadAndTime() {
        tasks.schedule("sooner", "old", ofHours(1));
        tasks.schedule("sooner", "new", Duration.ZERO);
        tasks.scheduleAll(List.of(Task.of("later", "old", Duration.ZERO), Task.of("later", "new", ofHours(1))));

        assertThat(Inbox.of(mq, settings()).awaitCompleted(1)).containsExactly("new");
        assertThat(tasks.remaining("sooner")).isEmpty();
        assertThat(tasks.remaining("later").orElseThrow()).isGreaterThan(ofMinutes(59));
    }

    @Test
    void ifAbsentKeepsAWaitingTask() {
        Task first = Task.of("id", "first", Duration.ZERO).with(IF_ABSENT);
        Task second = Task.of("id", "second", ofHours(1)).with(IF_ABSENT);

        assertThat(tasks.scheduleAll(List.of(first, second)))
                .extracting(SendResult::status)
                .containsExactly(Status.STORED, Status.DUPLICATE);
        assertThat(tasks.schedule(second).status()).isEqualTo(Status.DUPLICATE);
        assertThat(Inbox.of(mq, settings()).awaitCompleted(1)).containsExactly("first");
        assertThat(tasks.schedule(second).status()).isEqualTo(Status.STORED);
    }

    @Test
    void cancelIsTrueOnlyIfItPreventedAFirstRun() {
        tasks.schedule("overdue", "overdue", Duration.ZERO);
        tasks.schedule("done", "done", Duration.ZERO);
        assertThat(tasks.remaining("overdue")).contains(Duration.ZERO);

        assertThat(tasks.cancel("overdue")).isTrue();

        assertThat(Inbox.of(mq, settings()).awaitCompleted(1)).containsExactly("done");
        assertThat(Stream.of("overdue", "done", "unknown")).noneMatch(tasks::cancel);
    }

    @Test
    void cancellingATaskThatWaitsForARetryStopsTheRetry() {
        Inbox<String> inbox = Inbox.of(mq, settings(), task -> task.retryAfter(ofHours(1)));
        tasks.schedule("id", "body", Duration.ZERO);
        inbox.awaitRuns(1);
        eventually(() -> assertThat(tasks.remaining("id")).isPresent());

        assertThat(tasks.cancel("id")).isFalse();

        assertThat(tasks.remaining("id")).isEmpty();
    }

    @Test
    void cancellingARunningTaskStopsItsRetries() {
        Inbox<String> inbox = failingAtTheGate();
        assertThat(tasks.remaining("id")).isEmpty();

        assertThat(tasks.cancel("id")).isFalse();
        gate.open();

        throughout(ofMillis(400), () -> assertThat(inbox.runs()).hasSize(1));
        assertThat(tasks.remaining("id")).isEmpty();
    }

    @Test
    void theFailureOfAReplacedTaskLeavesItsSuccessorAlone() {
        Inbox<String> inbox = failingAtTheGate();

        tasks.schedule("id", "successor", ofHours(1));
        gate.open();

        throughout(ofMillis(400), () -> assertThat(inbox.runs()).hasSize(1));
        assertThat(tasks.remaining("id").orElseThrow()).isGreaterThan(ofMinutes(59));
    }

    @Test
    void aTaskBehindABusyWorkerCanBeCancelledOrReplacedHoweverQuickTheEarlierOnesWere() {
        tasks.scheduleAll(IntStream.range(0, 300)
                .mapToObj(i -> Task.of("quick" + i, "quick", Instant.EPOCH))
                .toList());
        Stream.of("slow", "cancelled", "replaced", "last").forEach(id -> tasks.schedule(id, id, Duration.ZERO));
        Inbox<String> inbox = Inbox.of(mq, settings().concurrency(1), task -> {
            if (task.id().equals("slow")) {
                gate.pass();
            }
        });
        inbox.awaitRuns(301);

        assertThat(tasks.cancel("cancelled")).isTrue();
        tasks.schedule("replaced", "replaced", ofHours(1));
        gate.open();

        assertThat(inbox.awaitCompleted(302)).hasSize(302).endsWith("slow", "last");
    }

    @Test
    void eachTaskEitherRunsOrIsCancelledWhenTheTwoRace() {
        Inbox<String> inbox = Inbox.of(mq, settings());
        List<String> ids = IntStream.range(0, 500).mapToObj(i -> "t" + i).toList();
        List<String> uncancelled = new ArrayList<>();

        for (String id : ids) {
            tasks.schedule(id, id, Duration.ofNanos(1000L * Math.floorMod(id.hashCode(), 300)));
            if (!tasks.cancel(id)) {
                uncancelled.add(id);
            }
        }

        assertThat(inbox.awaitCompleted(uncancelled.size())).containsExactlyInAnyOrderElementsOf(uncancelled);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTaskMayRescheduleItself(boolean ifAbsent) {
        var inbox = new Inbox<Integer>(mq, settings(), Integer.class, task -> {
            if (task.payload() < 20) {
                tasks.schedule(
                        task.id(),
                        task.payload() + 1,
                        ofMillis(task.payload() % 3),
                        ifAbsent ? IF_ABSENT : TaskOptions.NONE);
            }
        });

        tasks.schedule("id", 1, Duration.ZERO);

        assertThat(inbox.awaitCompleted(20))
                .isEqualTo(IntStream.rangeClosed(1, 20).boxed().toList());
        assertThat(inbox.runs()).allMatch(task -> task.attempt() == 1);
    }

    @Test
    void asyncCallsTakeEffectInTheOrderOfCalling() {
        var first = tasks.scheduleAsync(Task.of("id", "first", ofHours(1)));
        var cancelled = tasks.cancelAsync("id");
        var second = tasks.scheduleAsync(Task.of("id", "second", Duration.ZERO).with(IF_ABSENT));

        assertThat(List.of(first.join(), second.join())).containsOnly(new SendResult("id", Status.STORED));
        assertThat(cancelled.join()).isTrue();
        assertThat(Inbox.of(mq, settings()).awaitCompleted(1)).containsExactly("second");
    }

    @Test
    void thousandsAreScheduledAndCancelledInBulk() {
        List<String> ids = IntStream.range(0, 10_000).mapToObj(i -> "t" + i).toList();

        List<SendResult> results = tasks.scheduleAll(
                ids.stream().map(id -> Task.of(id, id, Duration.ZERO)).toList());

        assertThat(results.stream().map(SendResult::id).toList()).isEqualTo(ids);
        assertThat(tasks.cancelAll(ids.subList(0, 4000))).isEqualTo(4000);
        assertThat(tasks.cancelAll(ids.subList(0, 5000))).isEqualTo(1000);
        List<String> ran = Inbox.of(mq, settings()).awaitCompleted(5000);
        assertThat(ran.stream().sorted().toList()).isEqualTo(ids.subList(5000, 10_000));
    }

    @Test
    void tasksThatFellDueWithNobodyRunningFireWhenOnlyAConsumerStarts() {
        tasks.schedule("id", "body", ofMillis(20));
        eventually(() -> assertThat(tasks.remaining("id")).contains(Duration.ZERO));
        mq.close();

        assertThat(Inbox.of(bed.instance(), settings()).awaitCompleted(1)).containsExactly("body");
    }

    @Test
    void anEarlyTaskOfAnotherInstanceWakesAConsumerThatSleepsTowardsALateOne() {
        tasks.schedule("late", "late", ofHours(1));
        Inbox<String> inbox = Inbox.of(bed.instance(), settings());
        throughout(ofMillis(300), () -> assertThat(inbox.runs()).isEmpty());

        tasks.schedule("early", "early", ofMillis(50));

        assertThat(inbox.awaitCompleted(1)).containsExactly("early");
    }

    private Inbox<String> failingAtTheGate() {
        Inbox<String> inbox = Inbox.of(mq, settings().retryDelay(ofMillis(1)), task -> {
            gate.pass();
            throw new IllegalStateException("failed on purpose");
        });
        tasks.schedule("id", "body", Duration.ZERO);
        inbox.awaitRuns(1);
        return inbox;
    }

    private ListenerSettingsBuilder settings() {
        return ListenerSettings.builder("tasks").tasks(name);
    }
}
