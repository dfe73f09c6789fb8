package io.redismq.endpoint;

import static io.redismq.endpoint.App.EXPOSED;
import static io.redismq.endpoint.App.PAYLOADS;
import static io.redismq.endpoint.App.WRITABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.ListenerSettings;
import io.redismq.QueueName;
import io.redismq.RedisMqTemplate;
import io.redismq.SendOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.springframework.boot.WebApplicationType;

/** With {@code -Dscreenshots}, writes each page under live traffic to {@code target/screenshots}. */
@EnabledIfSystemProperty(named = "screenshots", matches = ".*")
class ScreenshotsTest {

    private static final String ORDER = "{\"orderId\":%d,\"customer\":\"c-%d\",\"total\":49.90,\"currency\":\"EUR\"}";

    private final AtomicInteger ticks = new AtomicInteger();

    @Test
    void everyPageFitsItsWindow() throws IOException {
        ScheduledExecutorService traffic = Executors.newSingleThreadScheduledExecutor();
        try (var browser = new Chromium();
                var app = new App(WebApplicationType.SERVLET, EXPOSED, WRITABLE, PAYLOADS)) {
            listen(app);
            traffic.scheduleAtFixedRate(() -> send(app.mq().template()), 0, 100, TimeUnit.MILLISECONDS);
            browser.driver.get(app.url("/dashboard"));
            App.eventually(() -> assertThat(ticks).hasValueGreaterThan(270));
            capture(browser, "overview");

            browser.driver.get(app.url("/dashboard#kind=stream&key=orders&group=billing"));
            browser.click(".message summary");
            capture(browser, "group");
            browser.click("[name='Move group']");
            capture(browser, "dialog");
            browser.click("dialog [name=Cancel]");

            browser.driver.get(app.url("/dashboard#kind=tasks&key=order-timeout"));
            browser.awaitText(".message", "orderId");
            capture(browser, "tasks");

            traffic.shutdown();
            app.redis.kill();
            browser.awaitText("#problem", "Redis");
            capture(browser, "outage");
        } finally {
            traffic.shutdownNow();
        }
    }

    private static void listen(App app) {
        app.listen(ListenerSettings.builder("telemetry").list("iot:telemetry"), message -> {});
        app.listen(ListenerSettings.builder("mailer").list("emails"), message -> {});
        app.listen(ListenerSettings.builder("timeouts").tasks("order-timeout"), message -> {});
        app.listen(
                ListenerSettings.builder("shipping").stream("orders")
                        .group("shipping")
                        .concurrency(2),
                message -> Thread.sleep(40));
        app.listen(
                ListenerSettings.builder("billing").stream("orders")
                        .group("billing")
                        .maxRetries(2)
                        .retryDelay(Duration.ofSeconds(4)),
                message -> {
                    if (message.payload().contains("\"c-13\"")) {
                        throw new IllegalStateException("The card was declined");
                    }
                });
        app.admin().pause(QueueName.list("emails"));
    }

    private void send(RedisMqTemplate mq) {
        int tick = ticks.incrementAndGet();
        double wave = 1 + 0.8 * Math.sin(tick / 25.0);
        mq.list("iot:telemetry").sendAll(Collections.nCopies((int) (60 + 25 * wave), "21.5"));
        for (int i = 0; i < 5 * wave; i++) {
            mq.stream("orders")
                    .send(
                            ORDER.formatted(tick * 10 + i, (tick * 10 + i) % 300),
                            SendOptions.builder().header("region", "eu-west").build());
        }
        mq.tasks("order-timeout").schedule("order-" + tick, ORDER.formatted(tick, tick), Duration.ofMinutes(30));
        if (tick % 5 == 0) {
            mq.list("emails").send("Your order is on its way");
        }
    }

    private static void capture(Chromium browser, String page) throws IOException {
        for (int width : List.of(390, 1280)) {
            for (String scheme : List.of("dark", "light")) {
                browser.emulate(width, 600, scheme);
                browser.emulate(width, (int) browser.number("document.documentElement.scrollHeight"), scheme);
                browser.screenshot(Path.of("target", "screenshots", page + "-" + width + "-" + scheme + ".png"));
                assertThat(browser.number("document.documentElement.scrollWidth"))
                        .isLessThanOrEqualTo(width);
            }
        }
    }
}
