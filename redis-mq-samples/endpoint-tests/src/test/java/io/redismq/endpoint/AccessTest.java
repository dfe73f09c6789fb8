package io.redismq.endpoint;

import static io.redismq.endpoint.App.EXPOSED;
import static io.redismq.endpoint.App.WRITABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.QueueName;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;

/** Who may reach, see and change what. */
@ParameterizedClass
@EnumSource(names = {"SERVLET", "REACTIVE"})
record AccessTest(WebApplicationType stack) {

    private static final String[] LOGIN = {
        "Authorization", "Basic " + Base64.getEncoder().encodeToString("user:pw".getBytes(UTF_8))
    };

    @Test
    void nothingIsReachableUntilExposed() {
        try (var app = new App(stack, WRITABLE)) {
            for (String path : List.of("", "/dashboard", "/app.js", "/list/dead?key=k")) {
                assertThat(app.get(path).status()).as(path).isEqualTo(404);
            }
        }
    }

    @Test
    void exposureAloneAllowsNoWriteAndShowsNoPayload() {
        try (var app = new App(stack, "management.endpoints.web.exposure.include=*")) {
            app.kill("jobs", "s3cret");

            assertThat(app.get("").json().get("writable").asBoolean()).isFalse();
            assertThat(app.post("/list/delete-all", Map.of("key", "jobs")).status())
                    .isIn(404, 405);
            App.Answer dead = app.get("/list/dead?key=jobs");
            assertThat(dead.text()).doesNotContain("s3cret", "line one");
            assertThat(dead.json().at("/messages/0/cause").asString()).isEqualTo("java.lang.IllegalStateException");
            assertThat(dead.json().at("/messages/0/stackTrace").asString())
                    .contains("\tat io.redismq.endpoint.App", "Caused by: java.lang.ArithmeticException");
        }
    }

    @Test
    void aUserWithoutTheRoleSeesNoPayload() {
        try (var app = new App(
                stack,
                Secured.ByDefault.class,
                EXPOSED,
                "spring.security.user.password=pw",
                "management.endpoint.redismq.show-payloads=when-authorized",
                "management.endpoint.redismq.roles=OPS")) {
            app.kill("jobs", "s3cret");

            assertThat(app.get("/list/dead?key=jobs", LOGIN).text())
                    .contains("IllegalStateException")
                    .doesNotContain("s3cret");
        }
    }

    @Test
    void onAManagementPortAWriteNeedsThePagesCsrfTokenAndPayloadsARole() {
        try (var app = new App(
                stack,
                Secured.ByDefault.class,
                EXPOSED,
                WRITABLE,
                "management.server.port=0",
                "management.server.address=127.0.0.1",
                "management.server.base-path=/manage",
                "spring.security.user.password=pw",
                "spring.security.user.roles=OPS",
                "management.endpoint.redismq.show-payloads=when-authorized",
                "management.endpoint.redismq.roles=OPS")) {
            app.at("/manage/actuator/redismq").kill("jobs", "s3cret");
            assertThat(app.get("", "Accept", "application/json").status()).isEqualTo(401);
            assertThat(app.get("/list/dead?key=jobs", LOGIN).text()).contains("s3cret");

            assertThat(app.post("/list/pause", Map.of("key", "jobs"), LOGIN).status())
                    .isIn(401, 403);
            assertThat(app.admin().status(QueueName.list("jobs")).paused()).isFalse();

            Matcher csrf = Pattern.compile("data-header=\"(.+?)\" content=\"(.+?)\"")
                    .matcher(app.get("/dashboard", LOGIN).text());
            assertThat(csrf.find()).isTrue();
            assertThat(app.post("/list/pause", Map.of("key", "jobs"), LOGIN[0], LOGIN[1], csrf.group(1), csrf.group(2))
                            .status())
                    .isEqualTo(200);
            assertThat(app.admin().status(QueueName.list("jobs")).paused()).isTrue();
        }
    }
}
