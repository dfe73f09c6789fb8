package io.redismq.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.MqListenerRegistry;
import io.redismq.RedisMqTemplate;
import io.redismq.test.RedisServer;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.SmartLifecycle;

class LifecycleTest extends StarterTest {

    static class Jobs {
        @RedisMqListener(id = "jobs", list = "jobs")
        void on(String job) {
            SEEN.add(job);
        }
    }

    @Test
    void aStoppedApplicationStartsAgain() {
        application().withBean(Jobs.class).run(context -> {
            context.stop();
            assertThat(listener(context, "jobs").isRunning()).isFalse();
            redis.commands().rpush("jobs", "waited");

            context.start();
            context.getBean(RedisMqTemplate.class).list("jobs").send("sent");
            awaitSeen("waited", "sent");
        });
    }

    /** Stops where a web server does. */
    static class Server implements InitializingBean, SmartLifecycle {
        private final RedisMqTemplate mq;
        private final MqListenerRegistry listeners;
        private boolean running;

        Server(RedisMqTemplate mq, MqListenerRegistry listeners) {
            this.mq = mq;
            this.listeners = listeners;
        }

        @Override
        public void afterPropertiesSet() {
            mq.list("log").send("created");
        }

        @Override
        public void start() {
            running = true;
        }

        @Override
        public void stop() {
            running = false;
            mq.list("log")
                    .sendAsync("stopping; listening: "
                            + listeners.find("jobs").orElseThrow().isRunning());
        }

        @Override
        public boolean isRunning() {
            return running;
        }

        @Override
        public int getPhase() {
            return DEFAULT_PHASE - 1024;
        }
    }

    @Test
    void listenersStopFirstAndSendsWorkFromCreationUntilTheServerHasStopped() {
        application()
                .withBean(Jobs.class)
                .withBean(Server.class)
                .run(context -> assertThat(context).hasNotFailed());

        assertThat(redis.commands().lrange("log", 0, -1)).containsExactly("created", "stopping; listening: false");
    }

    @Test
    void anApplicationStartsWhileRedisIsDownAndCatchesUp() {
        try (RedisServer late = RedisServer.start()) {
            late.commands().rpush("jobs", "waited");
            late.stop();
            application()
                    .withInitializer(TestPropertyValues.of(late.properties())::applyTo)
                    .withBean(Jobs.class)
                    .run(context -> {
                        eventually(() -> assertThat(
                                        listener(context, "jobs").statistics().problem())
                                .isNotNull());

                        late.restart();
                        awaitSeen("waited");
                    });
        }
    }

    @Test
    void aKeyOfTheWrongTypeIsReportedAndLeftAlone() {
        redis.commands().set("jobs", "value");

        application()
                .withBean(Jobs.class)
                .run(context -> eventually(
                        () -> assertThat(listener(context, "jobs").statistics().problem())
                                .contains("holds a string")));
        assertThat(redis.commands().get("jobs")).isEqualTo("value");
    }

    @Test
    void aRedisThatMayEvictQueuesFailsTheStartUnlessThatIsAllowed() {
        try (RedisServer cache = RedisServer.builder()
                .config("maxmemory", "50mb")
                .config("maxmemory-policy", "allkeys-lru")
                .start()) {
            var application = application()
                    .withInitializer(TestPropertyValues.of(cache.properties())::applyTo)
                    .withBean(Jobs.class);

            assertFailsToStart(application, "allkeys-lru", "allow-eviction");
            application
                    .withPropertyValues("redisMq.allow-eviction=true")
                    .run(context -> assertThat(context).hasNotFailed());
        }
    }
}
