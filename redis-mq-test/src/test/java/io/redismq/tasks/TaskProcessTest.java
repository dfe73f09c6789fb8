package io.redismq.tasks;

import static io.redismq.support.Bed.eventually;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.redismq.ListenerSettings;
import io.redismq.MqListener;
import io.redismq.Recurrence;
import io.redismq.RecurringTask;
import io.redismq.SendOptions;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Inbox;
import io.redismq.test.JavaProcess;
import io.redismq.test.RedisDeployment;
import io.redismq.test.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks in processes that are killed, or whose clocks are wrong. */
@Execution(ExecutionMode.CONCURRENT)
class TaskProcessTest {

    private static final RecurringTask SERIES =
            new RecurringTask("series", "id", "body", Recurrence.every(ofMillis(100)));

    @RegisterExtension
    final Bed bed = new Bed();

    private final RedisServer server = bed.use(RedisServer.start());

    @ParameterizedTest
    @ValueSource(strings = {"tick", "idle"})
    void aCrashInATickOrBetweenTicksDoesNotEndTheSeries(String moment) {
        JavaProcess worker = bed.closing(JavaProcess.of(Ticking.class)
                .properties(server.properties())
                .arguments(moment)
                .start());
        String first = worker.awaitLine("ran id@");

        worker.kill();
        Instant killed = Instant.now();
        Inbox<String> heir = Inbox.of(
                bed.instance(), ListenerSettings.builder("heir").tasks("series").lease(ofSeconds(1)));

        eventually(() -> assertThat(heir.runs())
                .filteredOn(tick -> requireNonNull(tick.dueAt()).isAfter(killed))
                .hasSizeGreaterThan(2));
        if (moment.equals("tick")) {
            assertThat(first).endsWith(heir.runs().get(0).id());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {-10, 10})
    void aClientClockThatIsMinutesOffMovesNothing(int minutes) throws IOException {
        Path library = libfaketime();
        long before = System.currentTimeMillis();

        JavaProcess client = bed.closing(JavaProcess.of(Skewed.class)
                .properties(server.properties())
                .environment("LD_PRELOAD", library.toString())
                .environment("FAKETIME", "%+dm".formatted(minutes))
                .environment("FAKETIME_DONT_FAKE_MONOTONIC", "1")
                .environment("FAKETIME_FORCE_MONOTONIC_FIX", "0")
                .start());

        long skew = numberAfter("clock ", client) - before;
        assertThat(ofMillis(skew)).isBetween(ofMinutes(minutes), ofMinutes(minutes + 1));
        long scheduled = numberAfter("scheduling ", client);
        assertThat(List.of("task", "instant", "delayed", "key", "tick"))
                .allSatisfy(kind -> assertThat(numberAfter("ran " + kind + " ", client) - scheduled)
                        .as(kind)
                        .isBetween(1000L, 60_000L));
    }

    private static long numberAfter(String words, JavaProcess process) {
        String line = process.awaitLine(words);
        return Long.parseLong(line.substring(line.indexOf(words) + words.length()));
    }

    private static Path libfaketime() {
        Optional<Path> found = Stream.of(
                        "/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib64", "/usr/lib")
                .map(directory -> Path.of(directory, "faketime", "libfaketime.so.1"))
                .filter(Files::exists)
                .findFirst();
        assumeTrue(found.isPresent(), "Install libfaketime to test a client whose clock is wrong");
        return found.orElseThrow();
    }

    /** Runs a series, and hangs in its first tick if told to. */
    static final class Ticking {
        public static void main(String[] arguments) {
            RedisMq mq = RedisMq.builder(RedisDeployment.connect(System.getProperties()))
                    .recurring(SERIES)
                    .build();
            var settings = ListenerSettings.builder("worker")
                    .tasks("series")
                    .lease(ofSeconds(1))
                    .build();
            mq.listeners().register(settings, String.class, tick -> {
                System.out.println("ran " + tick.id());
                if (arguments[0].equals("tick")) {
                    new CountDownLatch(1).await();
                }
            });
            mq.start();
        }
    }

    /** Schedules one of everything for a second from now, and prints Redis's time when each runs. */
    static final class Skewed {
        public static void main(String[] arguments) {
            var factory = RedisDeployment.connect(System.getProperties());
            Supplier<Long> redisTime =
                    () -> factory.getConnection().serverCommands().time();
            RedisMq mq = RedisMq.builder(factory).delayKeyspace("TASK:").build();
            MqListener<String> report =
                    message -> System.out.println("ran " + message.payload() + " " + redisTime.get());
            mq.listeners().register(ListenerSettings.builder("tasks").tasks("7").build(), String.class, report);
            mq.listeners()
                    .register(ListenerSettings.builder("list").list("list").build(), String.class, report);
            mq.start();

            long now = redisTime.get();
            Duration second = ofSeconds(1);
            System.out.println("clock " + System.currentTimeMillis());
            System.out.println("scheduling " + now);
            mq.template().tasks("7").schedule("task", "task", second);
            mq.template()
                    .tasks("7")
                    .schedule("instant", "instant", Instant.ofEpochMilli(now).plus(second));
            mq.template()
                    .list("list")
                    .send("delayed", SendOptions.builder().delay(second).build());
            mq.delayedMessages().publishTask(7, "key", 1);
            mq.recurringTasks().schedule(new RecurringTask("7", "id", "tick", Recurrence.every(second)));
        }
    }
}
