package io.redismq.endpoint;

import io.redismq.ListenerSettings;
import io.redismq.ListenerSettingsBuilder;
import io.redismq.MqListener;
import io.redismq.MqListenerContainer;
import io.redismq.QueueName;
import io.redismq.RedisMqAdmin;
import io.redismq.SendOptions;
import io.redismq.setup.RedisMq;
import io.redismq.test.RedisServer;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A running web application with a Redis of its own, and a client for its endpoint. */
final class App implements AutoCloseable {

    static final String EXPOSED = "management.endpoints.web.exposure.include=redismq";
    static final String WRITABLE = "management.endpoint.redismq.access=unrestricted";
    static final String PAYLOADS = "management.endpoint.redismq.show-payloads=always";

    final RedisServer redis = RedisServer.start();

    private final ConfigurableApplicationContext context;
    private final HttpClient http =
            HttpClient.newBuilder().cookieHandler(new CookieManager()).build();
    private String path = "/actuator/redismq";

    @EnableAutoConfiguration
    static class Plain {}

    record Answer(int status, String type, String text) {

        JsonNode json() {
            return JsonMapper.shared().readTree(text);
        }
    }

    /** Without Spring Security. */
    App(WebApplicationType stack, String... properties) {
        this(stack, Plain.class, properties);
    }

    App(WebApplicationType stack, Class<?> configuration, String... properties) {
        // Both stacks and Spring Security are on the class path, so what the application would lack is switched off.
        String unwanted = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> (configuration == Plain.class && name.contains(".security."))
                        || name.contains(stack == WebApplicationType.REACTIVE ? ".tomcat." : ".netty."))
                .collect(Collectors.joining(","));
        context = new SpringApplicationBuilder(configuration)
                .web(stack)
                .bannerMode(Banner.Mode.OFF)
                .properties(new HashMap<String, Object>(redis.properties()))
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=immediate",
                        "redis-mq.shutdown-timeout=1s")
                .properties("spring.autoconfigure.exclude=" + unwanted)
                .properties(properties)
                .run();
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(Duration.ofSeconds(30))
                .pollInSameThread()
                .ignoreExceptions()
                .untilAsserted(assertion);
    }

    App at(String path) {
        this.path = path;
        return this;
    }

    RedisMq mq() {
        return context.getBean(RedisMq.class);
    }

    RedisMqAdmin admin() {
        return context.getBean(RedisMqAdmin.class);
    }

    MqListenerContainer listen(ListenerSettingsBuilder settings, MqListener<String> listener) {
        return mq().listeners().register(settings.build(), String.class, listener);
    }

    /** Makes a dead letter whose key, header and exceptions all quote its payload, and leaves no listener. */
    void kill(String list, String payload) {
        long before = admin().status(QueueName.list(list)).dead();
        listen(ListenerSettings.builder("killer").list(list).maxRetries(0), message -> {
            throw new IllegalStateException("cannot take " + payload, new ArithmeticException("line one\n" + payload));
        });
        mq().template()
                .list(list)
                .send(
                        payload,
                        SendOptions.builder()
                                .messageKey(payload)
                                .header("about", payload)
                                .build());
        Awaitility.await()
                .atMost(Duration.ofSeconds(30))
                .until(() -> admin().status(QueueName.list(list)).dead() > before);
        mq().listeners().unregister("killer");
    }

    String url(String rest) {
        return "http://127.0.0.1:"
                + context.getEnvironment()
                        .getProperty(
                                "local.management.port",
                                context.getEnvironment().getRequiredProperty("local.server.port"))
                + path + rest;
    }

    Answer get(String rest, String... headers) {
        return send("GET", rest, "", headers);
    }

    Answer post(String rest, Map<String, String> body, String... headers) {
        String[] all = Stream.concat(Stream.of("Content-Type", "application/json"), Stream.of(headers))
                .toArray(String[]::new);
        return send("POST", rest, JsonMapper.shared().writeValueAsString(body), all);
    }

    Answer send(String method, String rest, String body, String... headers) {
        var request =
                HttpRequest.newBuilder(URI.create(url(rest))).method(method, HttpRequest.BodyPublishers.ofString(body));
        if (headers.length > 0) {
            request.headers(headers);
        }
        HttpResponse<String> response = http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Answer(
                response.statusCode(),
                response.headers().firstValue("Content-Type").orElse(""),
                response.body());
    }

    @Override
    public void close() {
        context.close();
        redis.close();
    }
}
