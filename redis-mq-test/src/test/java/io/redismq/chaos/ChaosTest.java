package io.redismq.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The properties {@code chaos.messages} and {@code chaos.faults} are totals over the three deployments. */
@Tag("heavy")
@Execution(ExecutionMode.CONCURRENT)
class ChaosTest {

    // With the default seed, the short run meets every kind of fault.
    private static final long SEED = Long.getLong("chaos.seed", 2);
    private static final int MESSAGES = Integer.getInteger("chaos.messages", 30_000);
    private static final int FAULTS = Integer.getInteger("chaos.faults", 18);

    @TempDir
    Path directory;

    @Test
    void standalone() {
        assertPromisesHold(Arena.standalone(), new Random(SEED));
    }

    @Test
    void sentinel() {
        assertPromisesHold(Arena.sentinel(), new Random(SEED + 1));
    }

    @Test
    void cluster() {
        var random = new Random(SEED + 2);
        assertPromisesHold(Arena.cluster(random), random);
    }

    private void assertPromisesHold(Arena arena, Random random) {
        try (arena;
                var run = new ChaosRun(arena, new Plan(SEED, third(MESSAGES)), third(FAULTS), directory)) {
            run.hireProducers();
            run.hireWorkers();

            run.strike(random);

            assertThat(run.audit()).as("violations after %s", run.strikes()).isEmpty();
        }
    }

    private static int third(int total) {
        return (total + 2) / 3;
    }
}
