package io.redismq.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.MqMessage;
import io.redismq.QueueName;
import io.redismq.RedisMqTemplate;
import io.redismq.test.RedisMqTester;
import io.redismq.test.RedisServer;
import io.redismq.test.ScheduledMessage;
import io.redismq.test.spring.AutoConfigureRedisMq;
import java.time.Duration;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.redis.core.StringRedisTemplate;

// The application's own settings would not work on the test's server. Port 0 is one that nothing can listen on.
@SpringBootTest(
        classes = TestSupportTest.Application.class,
        webEnvironment = WebEnvironment.NONE,
        properties = {
            "spring.data.redis.url=rediss://someone:secret@127.0.0.1:0/3",
            "spring.data.redis.password=secret",
            "spring.data.redis.ssl.enabled=true",
            "spring.data.redis.cluster.nodes=127.0.0.1:0",
            "spring.jackson.property-naming-strategy=SNAKE_CASE"
        })
@AutoConfigureRedisMq
class TestSupportTest {

    record Sale(int orderId) {}

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Application {
        @RedisMqListener(id = "sales", stream = "sales", group = "ledger")
        void book(MqMessage<Sale> sale) {
            throw new IllegalStateException("The ledger is closed");
        }
    }

    @Autowired
    RedisMqTemplate template;

    @Autowired
    RedisMqTester tester;

    @Autowired
    RedisServer server;

    @Autowired
    StringRedisTemplate redis;

    @Test
    void theApplicationUsesTheTestsServerWhateverItsPropertiesSay() {
        template.list("jobs").send("job");
        redis.opsForValue().set("greeting", "hello");

        assertThat(server.commands().lrange("jobs", 0, -1)).containsExactly("job");
        assertThat(server.commands().get("greeting")).isEqualTo("hello");
    }

    @RepeatedTest(2)
    void eachTestStartsCleanAndPayloadsAreReadWithTheApplicationsMapper() {
        template.stream("sales").send(new Sale(7));
        template.tasks("reminders").schedule("7", new Sale(7), Duration.ofDays(1));

        tester.exhaustRetries();

        assertThat(tester.deadLetters())
                .extracting(letter -> tester.payloadOf(letter, Sale.class))
                .containsExactly(new Sale(7));
        assertThat(tester.scheduled(QueueName.tasks("reminders"), Sale.class))
                .extracting(ScheduledMessage::payload)
                .containsExactly(new Sale(7));
    }

    @Nested
    @AutoConfigureRedisMq(flush = false)
    @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
    class WithoutFlushing {

        @Test
        @Order(1)
        void whatOneTestWrites() {
            assertThat(redis.opsForValue().increment("tests")).isEqualTo(1);
        }

        @Test
        @Order(2)
        void theNextOneFinds() {
            assertThat(redis.opsForValue().increment("tests")).isEqualTo(2);
        }
    }
}
