package io.redismq.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.redismq.RedisMqTemplate;
import io.redismq.test.JavaProcess;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;

/** A whole Spring Boot application in its own process, which finds the starter as a user's does. */
class BootProcessTest extends StarterTest {

    @EnableAutoConfiguration
    public static class Worker {
        private final RedisMqTemplate mq;

        Worker(RedisMqTemplate mq) {
            this.mq = mq;
        }

        @RedisMqListener(list = "jobs", concurrency = "4")
        void work(String job) throws InterruptedException {
            // Slow, so that the signal finds handlers in mid-run.
            Thread.sleep(300);
            mq.list("done").send(job);
        }

        public static void main(String[] arguments) {
            SpringApplication.run(Worker.class, arguments);
        }
    }

    @Test
    void sigtermFinishesWhatHasStartedAndLeavesTheRestInOrder() {
        List<String> jobs = IntStream.range(0, 1000).mapToObj(Integer::toString).toList();
        redis.commands().rpush("jobs", jobs.toArray(String[]::new));

        try (JavaProcess worker = worker("--spring.threads.virtual.enabled=true")) {
            await().atMost(Duration.ofMinutes(1)).until(() -> redis.commands().llen("done") >= 6);
            worker.terminate();
            worker.awaitExit();
        }

        List<String> done = redis.commands().lrange("done", 0, -1);
        assertThat(done).containsExactlyInAnyOrderElementsOf(jobs.subList(0, done.size()));
        assertThat(redis.commands().lrange("jobs", 0, -1))
                .isNotEmpty()
                .isEqualTo(jobs.subList(done.size(), jobs.size()));
    }

    @Test
    void aMistakeIsExplainedInPlaceOfAStackTrace() {
        try (JavaProcess worker = worker("--redisMq.defaults.concurency=2")) {
            assertThat(worker.awaitExit()).isEqualTo(1);
            assertThat(String.join("\n", worker.output()))
                    .containsSubsequence(
                            "APPLICATION FAILED TO START", "concurency", "Action:", "defaults.concurrency?")
                    .doesNotContain("\tat ");
        }
    }

    private static JavaProcess worker(String argument) {
        return JavaProcess.of(Worker.class)
                .properties(redis.properties())
                .arguments(argument, "--spring.main.web-application-type=none")
                .start();
    }
}
