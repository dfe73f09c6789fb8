package io.redismq.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;

import com.google.common.util.concurrent.Uninterruptibles;
import io.redismq.ListenerSettings;
import io.redismq.setup.RedisMq;
import io.redismq.test.FaultProxy;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.assertj.core.api.MapAssert;
import org.junit.jupiter.api.Test;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.health.registry.HealthContributorRegistry;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.context.ApplicationContext;

class HealthTest extends MonitoredTest {

    @Test
    void anApplicationThatOnlySendsIsDownWhileRedisRefusesOrIsSilent() {
        try (FaultProxy network = FaultProxy.to(redis)) {
            network.refuse();
            withoutTracer(network.properties()).run(context -> {
                assertThat(health(context).getStatus()).isEqualTo(Status.DOWN);
                assertThat(health(context).getDetails().get("connection"))
                        .asString()
                        .startsWith("Redis");

                network.heal();
                awaitStatus(context, Status.UP);
                mq(context).template().list("jobs").send("one");

                network.stallAll();
                assertThat(health(context).getDetails()).containsEntry("connection", "Redis did not answer within 2 s");
                network.heal();
                awaitStatus(context, Status.UP);
            });
        }
    }

    @Test
    void eachListenerShowsItsStateAndOnlyOneThatCannotConsumeMeansDown() {
        withoutTracer(redis.properties()).run(context -> {
            RedisMq mq = mq(context);
            mq.listeners()
                    .register(ListenerSettings.builder("jobs").list("jobs").build(), String.class, job -> {});
            mq.listeners()
                    .register(ListenerSettings.builder("idle").list("idle").build(), String.class, job -> {})
                    .stop();
            awaitStatus(context, Status.UP);
            assertListener(context, "jobs").containsEntry("state", "running");
            assertListener(context, "idle").containsEntry("state", "stopped");

            redis.commands().set("jobs", "not a list");
            awaitStatus(context, Status.DOWN);
            assertThat(health(context).getDetails()).containsEntry("connection", "up");
            assertListener(context, "jobs")
                    .containsEntry("state", "failing")
                    .extractingByKey("problem")
                    .asString()
                    .contains("WRONGTYPE");

            redis.commands().del("jobs");
            awaitStatus(context, Status.UP);
        });
    }

    @Test
    void stuckHandlersAreShownAndMeanDownOnceTheyHoldEveryWorker() {
        var release = new CountDownLatch(1);
        ListenerSettings settings = ListenerSettings.builder("jobs")
                .list("jobs")
                .concurrency(2)
                .handlerTimeout(Duration.ofMillis(100))
                .maxRetries(0)
                .build();
        withoutTracer(redis.properties()).run(context -> {
            RedisMq mq = mq(context);
            mq.listeners().register(settings, String.class, job -> Uninterruptibles.awaitUninterruptibly(release));
            try {
                mq.template().list("jobs").send("one");
                eventually(() -> assertListener(context, "jobs").containsEntry("state", "degraded"));
                assertThat(health(context).getStatus()).isEqualTo(Status.UP);

                mq.template().list("jobs").send("two");
                awaitStatus(context, Status.DOWN);
                assertListener(context, "jobs").containsEntry("state", "stuck").containsEntry("stuck", 2);
            } finally {
                release.countDown();
            }
            awaitStatus(context, Status.UP);
        });
    }

    @Test
    void theIndicatorCanBeSwitchedOffAndActuatorIsOptional() {
        withoutTracer(redis.properties())
                .withPropertyValues("management.health.redismq.enabled=false")
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean("redisMqHealthIndicator"));
        withTracer(redis.properties())
                .withClassLoader(new FilteredClassLoader(name -> name.matches(
                                "(org.springframework.boot.(health|actuate.endpoint)|io.micrometer.tracing|io.opentelemetry).*")
                        && !name.contains("autoconfigure")))
                .run(context ->
                        assertThat(context).hasSingleBean(RedisMq.class).doesNotHaveBean("redisMqHealthIndicator"));
    }

    private static Health health(ApplicationContext context) {
        return ((HealthIndicator)
                        context.getBean(HealthContributorRegistry.class).getContributor("redisMq"))
                .health();
    }

    private static void awaitStatus(ApplicationContext context, Status status) {
        eventually(() -> assertThat(health(context).getStatus()).isEqualTo(status));
    }

    private static MapAssert<Object, Object> assertListener(ApplicationContext context, String id) {
        return assertThat(health(context).getDetails().get("listeners"))
                .asInstanceOf(MAP)
                .extractingByKey(id, MAP);
    }
}
