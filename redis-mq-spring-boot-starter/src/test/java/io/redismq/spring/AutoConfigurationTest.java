package io.redismq.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redismq.DeadLetterHandler;
import io.redismq.IdempotencyGuard;
import io.redismq.MessageCodec;
import io.redismq.MqErrorHandler;
import io.redismq.MqListenerRegistry;
import io.redismq.RedisMqTemplate;
import io.redismq.SendException;
import io.redismq.setup.RedisMq;
import io.redismq.test.RedisDeployment;
import io.redismq.test.RedisServer;
import java.lang.reflect.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

class AutoConfigurationTest extends StarterTest {

    record Reading(int sensorId) {}

    static class Readings {
        @RedisMqListener(list = "readings")
        void on(Reading reading) {
            SEEN.add(reading);
        }
    }

    @Test
    void theLibraryIsOnUnlessItIsSwitchedOff() {
        application("redisMq.enabled=yes")
                .run(context -> assertThat(context)
                        .hasSingleBean(RedisMqTemplate.class)
                        .hasSingleBean(MqListenerRegistry.class)
                        .hasSingleBean(IdempotencyGuard.class));
        application("redisMq.enabled=false", "redisMq.listeners.absent.list=a")
                .withBean(Readings.class)
                .run(context -> assertThat(context.getBeanDefinitionNames())
                        .noneMatch(name -> name.matches("(?i)redis-?mq.*")));
        application("redisMq.enabled=ture").run(context -> assertThat(context).hasFailed());
    }

    static class OwnBeans {
        @Bean
        RedisMq mq(LettuceConnectionFactory factory) {
            return RedisMq.builder(factory).build();
        }

        @Bean
        RedisMqTemplate template(RedisMq mq) {
            return mq.template();
        }

        @Bean
        MqListenerRegistry registry(RedisMq mq) {
            return mq.listeners();
        }

        @Bean
        IdempotencyGuard guard(RedisMq mq) {
            return mq.idempotencyGuard();
        }
    }

    @Test
    void theApplicationsOwnBeansTakeThePlaceOfOurs() {
        application()
                .withUserConfiguration(OwnBeans.class)
                .withBean(Readings.class)
                .run(context -> {
                    assertThat(context.getBeanDefinitionNames())
                            .doesNotContain(
                                    "redisMq", "redisMqTemplate", "redisMqListenerRegistry", "redisMqIdempotencyGuard");
                    context.getBean(RedisMqTemplate.class).list("readings").send(new Reading(1));
                    awaitSeen(new Reading(1));
                });
    }

    @Test
    void payloadsGoThroughTheApplicationsMapper() {
        application("spring.jackson.property-naming-strategy=SNAKE_CASE")
                .withBean(Readings.class)
                .run(context -> {
                    context.getBean(RedisMqTemplate.class).list("out").send(new Reading(1));
                    redis.commands().rpush("readings", redis.commands().lindex("out", 0));

                    assertThat(redis.commands().lindex("out", 0)).isEqualTo("{\"sensor_id\":1}");
                    awaitSeen(new Reading(1));
                });
    }

    static class DigitCodec implements MessageCodec {
        @Override
        public byte[] encode(Object payload) {
            return ("#" + ((Reading) payload).sensorId()).getBytes(UTF_8);
        }

        @Override
        public Object decode(byte[] bytes, Type type) {
            return new Reading(bytes[1] - '0');
        }
    }

    @Test
    void aCodecBeanReplacesJson() {
        application().withBean(DigitCodec.class).withBean(Readings.class).run(context -> {
            redis.commands().rpush("readings", "#7");
            awaitSeen(new Reading(7));
        });
    }

    static class Handlers {
        @Bean
        @Order(2)
        MqErrorHandler second() {
            return failure -> SEEN.add("second");
        }

        @Bean
        @Order(1)
        MqErrorHandler first() {
            return failure -> {
                SEEN.add("first");
                throw new IllegalStateException("A handler's fault stops no other");
            };
        }

        @Bean
        DeadLetterHandler forwarding(RedisMqTemplate mq) {
            return letter -> mq.list("alerts").send(letter.payload());
        }
    }

    @Test
    void handlerBeansAreToldInOrderAndMaySend() {
        application()
                .withUserConfiguration(Handlers.class)
                .withBean(Readings.class)
                .run(context -> {
                    redis.commands().rpush("readings", "{broken");

                    eventually(() ->
                            assertThat(redis.commands().lrange("alerts", 0, -1)).containsExactly("{broken"));
                    eventually(() -> assertThat(SEEN).containsExactly("first", "second"));
                });
    }

    @Test
    void propertiesReachTheBuilderAndCustomizersComeAfterThem() {
        var application = application(
                "redisMq.max-message-size=1KB",
                "redisMq.destinations.jobs.list=a:jobs",
                "redisMq.destinations.jobs.pop-from=right");
        application.run(context -> {
            var jobs = context.getBean(RedisMqTemplate.class).list("a:jobs");
            jobs.send("first");
            jobs.send("second");

            assertThat(redis.commands().lrange("a:jobs", 0, -1)).containsExactly("second", "first");
            assertThatThrownBy(() -> jobs.send(new byte[2000])).isInstanceOf(SendException.class);
        });
        application
                .withBean("larger", RedisMqCustomizer.class, () -> builder -> builder.maxMessageSize(4000))
                .run(context -> {
                    context.getBean(RedisMqTemplate.class).list("large").send(new byte[2000]);
                    assertThat(redis.commands().llen("large")).isEqualTo(1);
                });
    }

    static class Dedicated {
        @Bean(defaultCandidate = false)
        @RedisMqConnection
        LettuceConnectionFactory queues(RedisServer server) {
            return RedisDeployment.connect(server.properties());
        }
    }

    @Test
    void aQualifiedFactoryHoldsTheQueuesAndNothingElse() {
        try (RedisServer queues = RedisServer.start()) {
            application()
                    .withBean(RedisServer.class, () -> queues)
                    .withUserConfiguration(Dedicated.class)
                    .run(context -> {
                        context.getBean(RedisMqTemplate.class).list("queue").send("a");
                        context.getBean(StringRedisTemplate.class).opsForValue().set("cache", "b");

                        assertThat(queues.commands().llen("queue")).isEqualTo(1);
                        assertThat(redis.commands().keys("*")).containsExactly("cache");
                    });
        }
    }

    static class Threads {
        @RedisMqListener(list = "threads")
        void on(String ignored) {
            SEEN.add(Thread.currentThread().toString().startsWith("VirtualThread"));
        }
    }

    @Test
    @EnabledForJreRange(min = JRE.JAVA_21)
    void workersAreVirtualWhenTheApplicationsThreadsAre() {
        for (boolean virtual : new boolean[] {true, false}) {
            SEEN.clear();
            application("spring.threads.virtual.enabled=" + virtual)
                    .withBean(Threads.class)
                    .run(context -> {
                        redis.commands().rpush("threads", "a");
                        awaitSeen(virtual);
                    });
        }
    }
}
