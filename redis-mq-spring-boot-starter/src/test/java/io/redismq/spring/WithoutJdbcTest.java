package io.redismq.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.MqSender;
import io.redismq.RedisMqTemplate;
import io.redismq.SendOptions;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ClassUtils;

/** The starter, and so the core, in a JVM whose classpath has nothing of JDBC. */
class WithoutJdbcTest extends StarterTest {
    @EnableAutoConfiguration
    public static class Application {
        private final CompletableFuture<String> received = new CompletableFuture<>();

        @RedisMqListener(list = "jobs", idempotencyKey = "payload")
        void work(String job) {
            received.complete(job);
        }

        public static void main(String[] arguments) {
            try (ConfigurableApplicationContext context = SpringApplication.run(Application.class, arguments)) {
                System.out.println(
                        "JDBC present: " + ClassUtils.isPresent("org.springframework.jdbc.core.JdbcTemplate", null));
                MqSender jobs = context.getBean(RedisMqTemplate.class).list("jobs");
                new TransactionTemplate(new Resourceless())
                        .executeWithoutResult(status -> System.out.println("Sent: "
                                + jobs.send(
                                                "job",
                                                SendOptions.builder()
                                                        .afterCommit()
                                                        .build())
                                        .status()));
                System.out.println("Received: "
                        + context.getBean(Application.class).received.join());
            }
        }
    }

    static final class Resourceless extends AbstractPlatformTransactionManager {
        @Override
        protected Object doGetTransaction() {
            return this;
        }

        @Override
        protected void doBegin(Object transaction, TransactionDefinition definition) {}

        @Override
        protected void doCommit(DefaultTransactionStatus status) {}

        @Override
        protected void doRollback(DefaultTransactionStatus status) {}
    }

    @Test
    void theGuardAndAfterCommitWork(@TempDir Path directory) throws Exception {
        String classpath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !new File(entry).getName().matches("(.*(jdbc|sql|mariadb|Hikari)|h2-).*\\.jar"))
                .collect(Collectors.joining(File.pathSeparator));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classpath,
                Application.class.getName(),
                "--spring.main.web-application-type=none"));
        redis.properties().forEach((name, value) -> command.add("--" + name + "=" + value));
        Path output = directory.resolve("output");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            process.waitFor(1, TimeUnit.MINUTES);
            assertThat(Files.readString(output))
                    .containsSubsequence("JDBC present: false", "Sent: DEFERRED", "Received: job");
        } finally {
            process.destroyForcibly();
        }
    }
}
