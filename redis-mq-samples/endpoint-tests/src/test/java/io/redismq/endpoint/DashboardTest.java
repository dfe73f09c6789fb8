package io.redismq.endpoint;

import static io.redismq.endpoint.App.EXPOSED;
import static io.redismq.endpoint.App.PAYLOADS;
import static io.redismq.endpoint.App.WRITABLE;
import static io.redismq.endpoint.App.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.boot.WebApplicationType.REACTIVE;
import static org.springframework.boot.WebApplicationType.SERVLET;

import io.redismq.ListenerSettings;
import io.redismq.QueueName;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;

class DashboardTest {

    private static final String MARKUP = "<img src=x onerror=\"document.title='run'\"><b>bold</b>";

    @AutoClose
    private static Chromium browser;

    // Not before all, or a missing browser would not count these tests as skipped.
    @BeforeEach
    void openBrowser() {
        if (browser == null) {
            browser = new Chromium();
        }
    }

    @Test
    void anOperatorSignsInSeesADeadLetterAsTextAndRedrivesIt() {
        try (var app = new App(
                SERVLET,
                Secured.ForOperators.class,
                EXPOSED,
                WRITABLE,
                PAYLOADS,
                "server.servlet.context-path=/shop",
                "spring.security.user.password=pw",
                "spring.security.user.roles=OPS")) {
            String key = "<i>jobs</i> #1 & more";
            app.at("/shop/actuator/redismq").kill(key, MARKUP);
            List<String> handled = new CopyOnWriteArrayList<>();
            app.listen(ListenerSettings.builder("mended").list(key), message -> handled.add(message.payload()));

            browser.driver.get(app.url("/dashboard"));
            browser.type("#username", "user");
            browser.type("#password", "pw\n");
            browser.awaitText("td .name", key);
            browser.complaints();
            browser.click("td[data-label=Dead] a");
            browser.click(".message summary");
            browser.awaitText(".payload", MARKUP);
            browser.awaitText(
                    ".message",
                    "IllegalStateException: cannot take " + MARKUP,
                    "1 attempt",
                    "at io.redismq.endpoint.App");
            assertThat(browser.driver.findElements(By.cssSelector("main img, main b, main i")))
                    .isEmpty();

            browser.click("[name=Delete]");
            browser.click("dialog [name=Cancel]");
            browser.click("[name=Redrive]");
            browser.awaitText("dialog", key);
            assertThat(app.admin().status(QueueName.list(key)).dead()).isEqualTo(1);
            browser.click("dialog .solid");

            eventually(() -> assertThat(handled).containsExactly(MARKUP));
            browser.awaitText("main", "No dead letters");
            assertThat(browser.complaints()).isEmpty();
        }
    }

    @Test
    void pausesPagesRunsATaskAndOutlivesAnOutage() {
        try (var app = new App(REACTIVE, EXPOSED, WRITABLE)) {
            browser.driver.get(app.url("/dashboard"));
            browser.awaitText("main", "No queues yet");
            List<String> handled = new CopyOnWriteArrayList<>();
            app.listen(ListenerSettings.builder("timeouts").tasks("timeouts"), task -> handled.add(task.id()));
            for (int i = 1; i <= 21; i++) {
                app.mq().template().tasks("timeouts").schedule("task-" + i, "s3cret", Duration.ofHours(i));
            }

            browser.click("td .name");
            browser.click("[name^=Next]");
            browser.awaitText(".message", "task-21");
            browser.click(".message summary");
            browser.awaitText(".message", "Hidden");
            assertThat(browser.driver.getPageSource()).doesNotContain("s3cret");
            browser.click("[name=Pause]");
            browser.awaitText("main", "Paused");
            browser.click(".message[open] [name='Run now']");
            browser.click("dialog .solid");
            eventually(() -> assertThat(
                            app.admin().status(QueueName.tasks("timeouts")).waiting())
                    .isEqualTo(1));
            browser.click("[name=Resume]");
            eventually(() -> assertThat(handled).containsExactly("task-21"));

            app.redis.kill();
            browser.awaitText("#problem", "Redis");
            app.redis.restart();
            browser.awaitText("#pulse", "Live");
        }
    }

    @Test
    void aReadOnlyDashboardOffersNoChangesAndFitsAPhone() {
        try (var app = new App(SERVLET, EXPOSED, PAYLOADS)) {
            app.kill("long".repeat(40), "word".repeat(200));
            browser.emulate(360, 800, "dark");

            browser.driver.get(app.url("/dashboard"));
            browser.awaitText("#access", "Read-only");
            assertFits();
            browser.click("td .name");
            browser.click(".message summary");
            browser.awaitText(".payload", "word");

            assertFits();
            assertThat(browser.driver.findElements(By.cssSelector("main button")))
                    .extracting(button -> button.getText())
                    .containsExactly("Refresh");
        } finally {
            browser.emulate(1280, 1400, "light");
        }
    }

    @Test
    void refusesToRunInAFrame() {
        try (var app = new App(SERVLET, EXPOSED, WRITABLE)) {
            browser.driver.get(app.url("/theme.css"));
            browser.driver.executeScript(
                    "document.body.append(Object.assign(document.createElement('iframe'), { src: 'dashboard' }))");
            browser.driver.switchTo().frame(0);

            browser.awaitText("main", "does not run inside a frame");
        }
    }

    private static void assertFits() {
        assertThat(browser.number("document.documentElement.scrollWidth")).isLessThanOrEqualTo(360);
    }
}
