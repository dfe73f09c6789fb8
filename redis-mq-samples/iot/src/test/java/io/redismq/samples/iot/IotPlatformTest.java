package io.redismq.samples.iot;

import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.test.JavaProcess;
import java.util.List;
import org.junit.jupiter.api.Test;

class IotPlatformTest {

    @Test
    void storesEveryDevicesReadingsInOrderAndInBatches() {
        run(JavaProcess.of(IotPlatform.class));
    }

    @Test
    void doesTheSameInSpringsAotMode() {
        List<String> output = run(JavaProcess.of(IotPlatform.class)
                .property("spring.aot.enabled", "true")
                .property("logging.level.io.redismq.samples", "info"));

        assertThat(output).anyMatch(line -> line.contains("Starting AOT-processed IotPlatform"));
    }

    private static List<String> run(JavaProcess.Builder sample) {
        try (JavaProcess process = sample.start()) {
            assertThat(process.awaitExit())
                    .as("exit code after %s", process.output())
                    .isZero();

            assertThat(process.output())
                    .filteredOn(line -> line.startsWith("One reading failed"))
                    .hasSize(1);
            assertThat(process.awaitLine("Stored"))
                    .startsWith("Stored 50000 readings of 2000 devices, 0 out of order")
                    .endsWith("up to 500 rows.");
            return process.output();
        }
    }
}
