package io.redismq.samples.iot;

import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.test.JavaProcess;
import org.junit.jupiter.api.Test;

class IotPlatformTest {

    @Test
    void storesEveryDevicesReadingsInOrderAndInBatches() {
        try (JavaProcess process = JavaProcess.of(IotPlatform.class).start()) {
            assertThat(process.awaitExit())
                    .as("exit code after %s", process.output())
                    .isZero();

            assertThat(process.output())
                    .filteredOn(line -> line.startsWith("One reading failed"))
                    .hasSize(1);
            assertThat(process.awaitLine("Stored"))
                    .startsWith("Stored 50000 readings of 2000 devices, 0 out of order")
                    .endsWith("up to 500 rows.");
        }
    }
}
