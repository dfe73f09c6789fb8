package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Bed.throughout;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.ListenerSettings;
import io.redismq.ListenerSettingsBuilder;
import io.redismq.MqMessage;
import io.redismq.Recurrence;
import io.redismq.RecurringTask;
import io.redismq.RecurringTasks;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Gate;
import io.redismq.support.Inbox;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Series of tasks across a fleet. */
@Execution(ExecutionMode.CONCURRENT)
class RecurringTaskTest {

    private static final Duration PERIOD = ofMillis(100);

    @RegisterExtension
    final Bed bed = new Bed();

    private final String queue = bed.key("reports");
    private final RedisMq mq = bed.instance();
    private final RecurringTasks series = mq.recurringTasks();
    private final Gate gate = new Gate();
    private final List<MqMessage<String>> ticks = new CopyOnWriteArrayList<>();

    @AfterEach
    void releaseHandlers() {
        gate.open();
    }

    @Test
    void aSeriesIsStoredAskedAboutAndRemoved() {
        Recurrence weekdays = Recurrence.cron("0 30 6 * * MON-FRI", ZoneId.of("Europe/Berlin"));
        series.schedule(new RecurringTask(queue, "daily-sales", "sales", weekdays));
        Optional<Instant> next = series.nextTick(queue, "daily-sales");
        boolean removed = series.remove(queue, "daily-sales");

        assertThat(next.orElseThrow().atZone(ZoneId.of("Europe/Berlin")).toLocalTime())
                .hasToString("06:30");
        assertThat(removed).isTrue();
        assertThat(series.remove(queue, "daily-sales")).isFalse();
        assertThat(series.nextTick(queue, "daily-sales")).isEmpty();
    }

    @Test
    void eachTickRunsOnceAndOnItsGridThroughARollingRestart() {
        Deque<RedisMq> fleet = new ArrayDeque<>(List.of(member(), member(), member()));

        for (int restart = 1; restart <= 4; restart++) {
            awaitTicks(3 * restart);
            fleet.remove().close();
            fleet.add(member());
        }

        awaitTicks(16);
        Instant first = requireNonNull(ticks.get(0).dueAt());
        assertThat(ticks).extracting(MqMessage::id).doesNotHaveDuplicates();
        assertThat(ticks).allSatisfy(tick -> {
            assertThat(tick.id()).isEqualTo("id@" + tick.dueAt());
            assertThat(tick.sentAt()).isAfterOrEqualTo(tick.dueAt());
            assertThat(Duration.between(first, tick.dueAt()).toNanos() % PERIOD.toNanos())
                    .isZero();
        });
    }

    @Test
    void aCronSeriesTicksOnItsSeconds() {
        listen(mq);

        series.schedule(
                new RecurringTask(queue, "id", "body", Recurrence.cron("* * * * * *", ZoneId.of("Asia/Kathmandu"))));

        awaitTicks(2);
        assertThat(ticks)
                .allMatch(tick -> requireNonNull(tick.dueAt()).toEpochMilli() % 1000 == 0)
                .extracting(MqMessage::dueAt)
                .doesNotHaveDuplicates();
    }

    @Test
    void ticksMissedInDowntimeBecomeOne() {
        series.schedule(every(PERIOD));
        Instant first = series.nextTick(queue, "id").orElseThrow();
        mq.close();
        Instant back = first.plus(PERIOD.multipliedBy(5));
        eventually(() -> assertThat(Instant.now()).isAfter(back));

        member();

        awaitTicks(2);
        assertThat(ticks.get(0).dueAt()).isEqualTo(first);
        assertThat(ticks.get(1).dueAt()).isAfter(back);
    }

    @Test
    void ticksThatFallWhileOneRunsWaitForItAndBecomeOne() {
        Inbox<String> inbox = Inbox.of(mq, settings(), tick -> gate.pass());
        series.schedule(every(PERIOD));
        inbox.awaitRuns(1);

        throughout(PERIOD.multipliedBy(6), () -> assertThat(inbox.runs()).hasSize(1));
        Instant released = Instant.now();
        gate.open();

        assertThat(inbox.awaitRuns(3).get(2).dueAt()).isAfter(released);
    }

    @Test
    void ticksDoNotPileUpBehindABusyWorker() {
        Inbox<String> inbox = Inbox.of(mq, settings().concurrency(1), task -> gate.pass());
        mq.template().tasks(queue).schedule("slow", "slow", Duration.ZERO);
        inbox.awaitRuns(1);
        series.schedule(every(PERIOD));

        throughout(PERIOD.multipliedBy(8), () -> assertThat(inbox.runs()).hasSize(1));
        Instant released = Instant.now();
        gate.open();

        assertThat(inbox.awaitRuns(4).get(3).dueAt()).isAfter(released);
    }

    @Test
    void aTickThatIsDeadOrWaitsForARetryDoesNotEndTheSeries() {
        var runs = new AtomicInteger();
        Inbox<String> inbox = Inbox.of(mq, settings(), tick -> {
            if (runs.incrementAndGet() == 1) {
                tick.deadLetter("on purpose");
            } else {
                tick.retryAfter(ofHours(1));
            }
        });

        series.schedule(every(PERIOD));

        List<MqMessage<String>> seen = inbox.awaitRuns(4);
        assertThat(seen).allMatch(tick -> tick.attempt() == 1);
        assertThat(mq.template().tasks(queue).remaining(seen.get(1).id())).isPresent();
        eventually(() -> assertThat(bed.deadLetters()).hasSize(1));
    }

    @Test
    void theNextTickMovesOnlyWhenTheRecurrenceChanges() {
        listen(mq);
        series.schedule(every(ofHours(1)));
        Optional<Instant> next = series.nextTick(queue, "id");

        series.schedule(new RecurringTask(queue, "id", "other", Recurrence.every(ofMinutes(60))));
        assertThat(series.nextTick(queue, "id")).isPresent().isEqualTo(next);
        series.schedule(new RecurringTask(queue, "id", "changed", Recurrence.every(PERIOD)));

        awaitTicks(2);
        assertThat(ticks).extracting(MqMessage::payload).containsOnly("changed");
    }

    @Test
    void aRemovedSeriesStaysRemovedThoughARunningInstanceDeclaredIt() {
        member();
        awaitTicks(1);

        assertThat(series.remove(queue, "id")).isTrue();
        Instant removed = Instant.now();

        throughout(ofSeconds(6), () -> assertThat(series.nextTick(queue, "id")).isEmpty());
        assertThat(ticks).allSatisfy(tick -> assertThat(tick.dueAt()).isBefore(removed));
    }

    @Test
    void aDeclaredSeriesComesBackAfterRedisHasLostIt() {
        bed.instance(builder -> builder.recurring(every(ofHours(1))));
        eventually(() -> assertThat(series.nextTick(queue, "id")).isPresent());

        assertThat(bed.redis().delete(requireNonNull(bed.redis().keys("*" + queue + "*:mq:*"))))
                .isPositive();

        eventually(() -> assertThat(series.nextTick(queue, "id")).isPresent());
    }

    @Test
    void hundredsOfSeriesShareAQueue() {
        IntStream.range(0, 250)
                .forEach(i ->
                        series.schedule(new RecurringTask(queue, "s" + i, "s" + i, Recurrence.every(ofMillis(500)))));

        listen(mq);

        eventually(() ->
                assertThat(ticks.stream().map(MqMessage::payload).distinct()).hasSize(250));
    }

    private RedisMq member() {
        return listen(bed.instance(builder -> builder.recurring(every(PERIOD))));
    }

    private RedisMq listen(RedisMq instance) {
        Inbox.of(instance, settings(), ticks::add);
        return instance;
    }

    private void awaitTicks(int count) {
        eventually(() -> assertThat(ticks).hasSizeGreaterThanOrEqualTo(count));
    }

    private RecurringTask every(Duration period) {
        return new RecurringTask(queue, "id", "body", Recurrence.every(period));
    }

    private ListenerSettingsBuilder settings() {
        return ListenerSettings.builder("reports").tasks(queue);
    }
}
