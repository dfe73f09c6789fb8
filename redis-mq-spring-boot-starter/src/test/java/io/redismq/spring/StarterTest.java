package io.redismq.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Throwables;
import io.redismq.MqConfigurationException;
import io.redismq.MqListenerContainer;
import io.redismq.MqListenerRegistry;
import io.redismq.spring.autoconfigure.RedisMqAutoConfiguration;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.jackson.autoconfigure.JacksonAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.ApplicationContext;

/** Runs applications with the real auto-configuration on a real, empty Redis. */
abstract class StarterTest {

    /** What the listeners under test have seen. */
    static final Queue<Object> SEEN = new ConcurrentLinkedQueue<>();

    static RedisServer redis;

    record Sale(int orderId) {}

    @BeforeAll
    static void startRedis() {
        redis = RedisServer.start();
    }

    @AfterAll
    static void stopRedis() {
        redis.close();
    }

    @BeforeEach
    void forget() {
        SEEN.clear();
        redis.commands().flushall();
    }

    static ApplicationContextRunner application(String... properties) {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        RedisMqAutoConfiguration.class,
                        DataRedisAutoConfiguration.class,
                        JacksonAutoConfiguration.class))
                .withInitializer(TestPropertyValues.of(redis.properties())::applyTo)
                .withPropertyValues(properties);
    }

    static MqListenerContainer listener(ApplicationContext context, String id) {
        return context.getBean(MqListenerRegistry.class).find(id).orElseThrow();
    }

    static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(30))
                .pollInterval(Duration.ofMillis(10))
                .untilAsserted(assertion);
    }

    static void awaitSeen(Object... expected) {
        eventually(() -> assertThat(SEEN).containsExactlyInAnyOrder(expected));
    }

    static void assertFailsToStart(ApplicationContextRunner application, String... words) {
        application.run(context -> {
            assertThat(context).hasFailed();
            assertThat(Throwables.getRootCause(context.getStartupFailure()))
                    .isInstanceOf(MqConfigurationException.class)
                    .hasMessageContainingAll(words);
        });
    }
}
