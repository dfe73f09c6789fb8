package io.redismq.endpoint;

import static io.redismq.endpoint.App.EXPOSED;
import static io.redismq.endpoint.App.PAYLOADS;
import static io.redismq.endpoint.App.WRITABLE;
import static io.redismq.endpoint.App.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.ListenerSettings;
import io.redismq.QueueName;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import tools.jackson.databind.JsonNode;

/** The endpoint with everything switched on, under a path of the application's choice, without Spring Security. */
@ParameterizedClass
@EnumSource(names = {"SERVLET", "REACTIVE"})
class EndpointTest {

    private static App app;

    @Parameter
    WebApplicationType stack;

    @BeforeParameterizedClassInvocation
    static void start(WebApplicationType stack) {
        app = new App(
                        stack,
                        EXPOSED,
                        WRITABLE,
                        PAYLOADS,
                        "server.servlet.context-path=/shop",
                        "spring.webflux.base-path=/shop",
                        "management.endpoints.web.base-path=/ops",
                        "management.endpoints.web.path-mapping.redismq=queues",
                        "spring.jackson.property-naming-strategy=SNAKE_CASE")
                .at("/shop/ops/queues");
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        app.close();
    }

    @Test
    void showsAndRedrivesADeadLetterWhateverItsKeyHolds() {
        String key = "a/b;c,d e+%&{é}";
        app.kill(key, "the payload");

        JsonNode letter = app.get("/list/dead?key=" + URLEncoder.encode(key, UTF_8))
                .json()
                .at("/messages/0");
        assertThat(letter.at("/content/payload/value").asString()).isEqualTo("the payload");
        assertThat(letter.at("/content/headers/about").asString()).isEqualTo("the payload");
        assertThat(letter.get("stackTrace").asString()).contains("cannot take the payload");

        assertThat(change(
                        "/list/redrive",
                        Map.of("key", key, "id", letter.get("id").asString())))
                .isEqualTo(1);
        assertThat(queueInOverview(key).at("/counts/waiting").asLong()).isEqualTo(1);
        assertThat(queueInOverview(key).at("/counts/inFlight").isNumber()).isTrue();
    }

    @Test
    void offersEveryOperation() {
        app.kill("letters", "a");
        app.kill("letters", "b");
        String id = app.get("/list/dead?key=letters&limit=1")
                .json()
                .at("/messages/0/id")
                .asString();
        assertThat(change("/list/delete", Map.of("key", "letters", "id", id))).isEqualTo(1);
        assertThat(change("/list/delete-all", Map.of("key", "letters"))).isEqualTo(1);
        app.kill("letters", "c");
        assertThat(change("/list/redrive-all", Map.of("key", "letters"))).isEqualTo(1);

        List.of("a", "b", "c")
                .forEach(task -> app.mq().template().tasks("t").schedule(task, task, Duration.ofHours(1)));
        assertThat(change("/tasks/run-now", Map.of("key", "t", "id", "a"))).isEqualTo(1);
        assertThat(change("/tasks/run-all-now", Map.of("key", "t"))).isEqualTo(2);
        change("/tasks/pause", Map.of("key", "t"));
        assertThat(app.admin().status(QueueName.tasks("t")).paused()).isTrue();
        change("/tasks/resume", Map.of("key", "t"));
        assertThat(app.admin().status(QueueName.tasks("t")).paused()).isFalse();

        var listener = app.listen(ListenerSettings.builder("reader").stream("s").group("g"), message -> {});
        app.mq().template().stream("s").send("a");
        eventually(() -> {
            JsonNode status = app.get("/stream/status?key=s&group=g").json();
            assertThat(status.at("/queue/counts/handled").asLong()).isEqualTo(1);
            assertThat(status.at("/consumers/0/alive").asBoolean()).isTrue();
            assertThat(status.at("/listeners/0/id").asString()).isEqualTo("reader");
        });
        assertThat(app.post("/stream/delete-group", Map.of("key", "s", "group", "g"))
                        .status())
                .isEqualTo(409);
        listener.stop();
        change("/stream/move-group", Map.of("key", "s", "group", "g", "position", "earliest"));
        assertThat(app.get("/stream/waiting?key=s&group=g").json().get("messages"))
                .hasSize(1);
        assertThat(change("/stream/delete-group", Map.of("key", "s", "group", "g")))
                .isEqualTo(1);
    }

    @Test
    void showsBinaryPayloadsAsBase64AndCutsTextBetweenCharacters() {
        app.mq().template().list("bytes").send(new byte[] {(byte) 0xc3, 0x28});
        app.mq().template().list("bytes").send("€".repeat(40_000));

        JsonNode messages = app.get("/list/waiting?key=bytes").json().get("messages");

        assertThat(messages.at("/0/content/payload").toString())
                .isEqualTo("{\"encoding\":\"base64\",\"value\":\"wyg=\"}");
        assertThat(messages.at("/1/content/payload/value").asString()).isEqualTo("€".repeat(21_845));
        assertThat(messages.at("/1/content/truncated").asBoolean()).isTrue();
    }

    @Test
    void takesNoWriteThatAnotherSiteCouldSendWithoutAsking() {
        String body = "{\"key\":\"guarded\"}";
        for (String type : List.of(
                "text/plain",
                "text/plain; x=application/json",
                "application/x-www-form-urlencoded",
                "multipart/form-data; boundary=x")) {
            for (String content : List.of("", body)) {
                assertThat(app.send("POST", "/list/pause?key=guarded", content, "Content-Type", type)
                                .status())
                        .as(type)
                        .isIn(400, 415);
            }
        }
        assertThat(app.send("POST", "/list/pause?key=guarded", "").status()).isEqualTo(415);
        assertThat(app.send("POST", "/list/pause?key=guarded", body).status()).isEqualTo(415);
        assertThat(app.get("/list/pause?key=guarded").status()).isEqualTo(400);

        assertThat(app.admin().status(QueueName.list("guarded")).paused()).isFalse();
    }

    @Test
    void explainsABadRequest() {
        assertProblem(app.get("/set/status?key=k"), 400, "list, stream, tasks");
        assertProblem(app.get("/list/dead?key=k&cursor=nonsense"), 400, "cursor");
        assertProblem(app.get("/list/dead?key=k&group=g"), 400, "Only a stream");
        assertProblem(app.post("/list/delete", Map.of("key", "k")), 400, "needs 'id'");
        assertProblem(app.post("/list/delete-all", Map.of("key", "k", "id", "1")), 400, "takes no id");
        assertThat(app.get("/list/dead").status()).isEqualTo(400);
    }

    @Test
    void oneBrokenQueueDoesNotHideTheOthers() {
        app.mq().template().list("broken").send("a");
        app.redis.commands().set("broken", "text");

        assertThat(queueInOverview("broken").get("problem").asString()).contains("holds a string");
        assertProblem(app.get("/list/status?key=broken"), 503, "holds a string");
    }

    @Test
    void servesTheDashboardsOwnFilesAndNoOthers() {
        App.Answer page = app.get("/dashboard", "Accept", "text/html,*/*;q=0.8");
        assertThat(page.type()).startsWith("text/html");
        assertThat(page.text()).contains("default-src 'none'").doesNotContain("http:", "https:");
        assertThat(app.get("/app.js").type()).startsWith("text/javascript");
        assertThat(app.get("/theme.css", "Accept", "text/css,*/*;q=0.1").type()).startsWith("text/css");

        for (String name : List.of("/missing.js", "/index.html", "/..%2Flua%2Ffeature%2Fadmin%2Fpause.lua")) {
            assertThat(app.get(name).status()).as(name).isIn(400, 404);
        }
    }

    private static long change(String path, Map<String, String> body) {
        App.Answer answer = app.post(path, body);
        assertThat(answer.status()).as(answer.text()).isEqualTo(200);
        return answer.json().get("count").asLong();
    }

    private static JsonNode queueInOverview(String key) {
        return app.get("")
                .json()
                .get("queues")
                .valueStream()
                .filter(queue -> queue.get("key").asString().equals(key))
                .findFirst()
                .orElseThrow();
    }

    private static void assertProblem(App.Answer answer, int status, String words) {
        assertThat(answer.status()).isEqualTo(status);
        assertThat(answer.json().get("message").asString()).contains(words);
    }
}
