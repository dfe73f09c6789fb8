package io.redismq.samples.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.test.JavaProcess;
import io.redismq.test.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Checks what {@code spring-boot:process-aot} made of the application earlier in the build. */
class AotTest {

    private static final Path HINTS = Path.of(
            "target/spring-aot/main/resources/META-INF/native-image/io.redismq/redis-mq-testing-sample",
            "reachability-metadata.json");

    @Test
    void theApplicationStartsInAotModeAndHandlesAMessage() {
        try (RedisServer redis = RedisServer.start();
                JavaProcess application = JavaProcess.of(SignupApplication.class)
                        .properties(redis.properties())
                        .property("spring.aot.enabled", "true")
                        .start()) {
            redis.commands().rpush("signups", "{\"email\":\"reader@example.com\"}");

            application.awaitLine("Sent a mail: Welcome");

            assertThat(application.output()).anyMatch(line -> line.contains("Starting AOT-processed"));
        }
    }

    @Test
    void theHintsCoverListenersPayloadsAndScripts() throws IOException {
        assertThat(Files.readString(HINTS))
                .contains("\"welcome\"", "\"remind\"", ".lua", ".sql")
                .containsPattern(Signup.class.getName() + "\"[^{}]*\"allPublicMethods\": true");
    }
}
