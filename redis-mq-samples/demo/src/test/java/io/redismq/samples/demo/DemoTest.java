package io.redismq.samples.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.test.JavaProcess;
import org.junit.jupiter.api.Test;

class DemoTest {

    @Test
    void tellsItsStoryAndEndsByItself() {
        try (JavaProcess demo =
                JavaProcess.of(Demo.class).arguments("--demo.pause=0s").start()) {
            assertThat(demo.awaitExit()).as("exit code after %s", demo.output()).isZero();

            assertThat(demo.output())
                    .map(line -> line.strip().replaceAll(" +", " "))
                    .contains(
                            "payments order-3 was paid in time; its timeout is cancelled",
                            "timeouts order-4 timed out unpaid; the chair is back in stock")
                    .noneMatch(line -> line.contains(" WARN ") || line.contains(" ERROR "))
                    .endsWith(
                            "completed retried dead duplicates",
                            "telemetry 3 1 1 0",
                            "billing 2 0 0 0",
                            "shipping 2 1 0 0",
                            "payments 1 0 0 1",
                            "timeouts 1 0 0 0");
        }
    }
}
