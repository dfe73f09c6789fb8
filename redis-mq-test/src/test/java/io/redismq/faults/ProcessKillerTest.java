package io.redismq.faults;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Medium.numbered;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.setup.RedisMq;
import io.redismq.setup.RedisMqBuilder;
import io.redismq.support.Bed;
import io.redismq.support.Leftovers;
import io.redismq.support.Medium;
import io.redismq.test.JavaProcess;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("heavy")
class ProcessKillerTest {

    private static final int HALTED = 42;

    @RegisterExtension
    final Bed bed = new Bed();

    @Test
    void aMessageThatHaltsTheJvmIsADeadLetterWithinFiveCrashesAndItsNeighboursAreHandled() {
        RedisServer redis = bed.use(RedisServer.start());
        RedisMq producer = bed.instance();
        List<String> neighbours = new ArrayList<>();
        for (Medium medium : Medium.values()) {
            List<String> payloads = new ArrayList<>(numbered(medium + "-", 255));
            neighbours.addAll(payloads);
            payloads.add(200, "killer " + medium);
            medium.sendAll(producer, Traffic.queue(medium), payloads);
        }

        List<String> output = new ArrayList<>();
        for (int life = 0; life <= 15 && !Leftovers.on(List.of(redis)).isEmpty(); life++) {
            try (JavaProcess worker = Program.child(Victim.class, redis).start()) {
                eventually(() -> assertThat(!worker.isAlive()
                                || Leftovers.on(List.of(redis)).isEmpty())
                        .isTrue());
                worker.terminate();
                worker.awaitExit();
                output.addAll(worker.output());
            }
        }

        assertThat(Set.copyOf(output)).containsAll(neighbours);
        assertThat(output)
                .filteredOn(line -> line.startsWith("dead "))
                .isSubsetOf("dead killer LIST", "dead killer STREAM", "dead killer TASKS");
        assertThat(redis.commands().keys("*:mq:dead*"))
                .map(redis.commands()::zcard)
                .containsExactly(1L, 1L, 1L);
        for (Medium medium : Medium.values()) {
            assertThat(Collections.frequency(output, "killer " + medium)).isBetween(1, 5);
        }
    }

    static final class Victim implements Program {
        @Override
        public void run(RedisMqBuilder builder) throws InterruptedException {
            RedisMq mq = builder.deadLetterHandler(
                            letter -> System.out.println("dead " + new String(letter.payload(), UTF_8)))
                    .build();
            new Traffic().listen(mq, settings -> settings.lease(Duration.ofSeconds(1)), message -> {
                System.out.println(message.payload());
                if (message.payload().startsWith("killer")) {
                    Runtime.getRuntime().halt(HALTED);
                }
            });
            mq.start();
            Thread.currentThread().join();
        }
    }
}
