package io.redismq.samples.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.redismq.test.JavaProcess;
import java.net.URI;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.web.client.RestClient;
import tools.jackson.databind.json.JsonMapper;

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

    @Test
    void staysLiveWithTrafficAndADashboardOnLoopback() {
        try (JavaProcess demo = JavaProcess.of(Demo.class).arguments("--live").start()) {
            String line = demo.awaitLine("Dashboard: ");
            URI dashboard = URI.create(line.substring(line.indexOf("http")));

            assertThat(dashboard).hasHost("127.0.0.1");
            assertThat(get(dashboard)).containsIgnoringCase("<html");
            URI handled = dashboard.resolve("/actuator/metrics/redismq.listener.messages");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> new JsonMapper()
                                    .readTree(get(handled))
                                    .at("/measurements/0/value")
                                    .asDouble()
                            > 100);

            demo.terminate();
            demo.awaitExit();
            assertThat(demo.output()).noneMatch(output -> output.contains("Exception") || output.contains(" ERROR "));
        }
    }

    private static String get(URI address) {
        return RestClient.create().get().uri(address).retrieve().body(String.class);
    }
}
