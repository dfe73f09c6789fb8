package io.redismq.spring;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.DelayedMessageHandler;
import io.redismq.DelayedMessageQueue;
import io.redismq.MqMessage;
import io.redismq.RecurringTasks;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.stereotype.Component;

/** Handlers by code, task keys and recurring tasks in an application. */
class TasksTest extends StarterTest {

    @Component("orderTimeout")
    static class OrderTimeout implements DelayedMessageHandler {
        @Override
        public int getCode() {
            return 7;
        }

        @Override
        public int handle(String orderId) {
            return cancelUnpaid(orderId) ? 1 : 0;
        }

        private boolean cancelUnpaid(String orderId) {
            return SEEN.add(orderId);
        }
    }

    static class Reports {
        @RedisMqListener(id = "reports", tasks = "reports")
        void report(MqMessage<Sale> tick) {
            SEEN.add(tick.payload());
        }
    }

    @Test
    void aHandlerBeanIsAListenerUnderItsBeanNameEvenIfLazy() {
        withHandler("redis-mq.listeners.order-timeout.concurrency=9")
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .run(context -> {
                    context.getBean(DelayedMessageQueue.class).publishTask(7, "order-42", 0);

                    awaitSeen("order-42");
                    assertThat(listener(context, "orderTimeout").settings().concurrency())
                            .isEqualTo(9);
                    assertThat(redis.commands().pubsubNumpat()).isZero();
                });
    }

    @Test
    void twoHandlersWithOneCodeFailTheStart() {
        assertFailsToStart(withHandler().withBean("twin", OrderTimeout.class), "code 7", "'orderTimeout'", "'twin'");
    }

    @Test
    void aHandlerCannotBeGivenAnotherSource() {
        assertFailsToStart(withHandler("redis-mq.listeners.orderTimeout.tasks=8"), "'orderTimeout'", "tasks '7'");
    }

    @ParameterizedTest
    @CsvSource({"redis-mq.enabled=true, TASK:7:order-42", "redisMq.delay.keyspace.prefix=job/, job/7:order-42"})
    void anotherProgramSchedulesWithAKey(String property, String key) {
        withHandler("redisMq.delay.keyspace.enabled=true", property).run(context -> {
            redis.commands().psetex(key, 50, "");

            awaitSeen("order-42");
        });
    }

    @Test
    void aRecurringTaskIsDeclaredChangedAndRemovedByProperties() {
        ApplicationContextRunner application =
                application("redis-mq.recurring.daily-sales.tasks=reports").withBean(Reports.class);

        application
                .withPropertyValues(
                        "redis-mq.recurring.daily-sales.every=50ms",
                        "redis-mq.recurring.daily-sales.payload={\"orderId\":3}")
                .run(context ->
                        eventually(() -> assertThat(SEEN).hasSizeGreaterThan(2).containsOnly(new Sale(3))));
        application
                .withPropertyValues(
                        "redis-mq.recurring.daily-sales.cron=0 30 6 29 2 *",
                        "redis-mq.recurring.daily-sales.zone=Asia/Kolkata")
                .run(context -> eventually(
                        () -> assertThat(context.getBean(RecurringTasks.class).nextTick("reports", "daily-sales"))
                                .map(tick -> LocalTime.ofInstant(tick, ZoneId.of("UTC")))
                                .contains(LocalTime.of(1, 0))));
        application
                .withPropertyValues("redis-mq.recurring.daily-sales.enabled=false")
                .run(context -> eventually(
                        () -> assertThat(context.getBean(RecurringTasks.class).nextTick("reports", "daily-sales"))
                                .isEmpty()));
    }

    @Test
    void anEnvironmentVariableOverridesASeriesAndMakesNoSecondOne() {
        var variables = new SystemEnvironmentPropertySource(
                "test-systemEnvironment", Map.of("REDISMQ_RECURRING_DAILYSALES_EVERY", "100h"));

        application("redis-mq.recurring.daily-sales.tasks=reports", "redis-mq.recurring.daily-sales.every=1h")
                .withInitializer(
                        context -> context.getEnvironment().getPropertySources().addFirst(variables))
                .run(context -> {
                    RecurringTasks series = context.getBean(RecurringTasks.class);
                    eventually(() -> assertThat(
                                    series.nextTick("reports", "daily-sales").orElse(Instant.MIN))
                            .isAfter(Instant.now().plus(ofHours(99))));
                    assertThat(series.nextTick("reports", "dailysales")).isEmpty();
                });
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "every=1m | names no task queue",
                "tasks=q | exactly one kind",
                "tasks=q;every=1m;cron=@daily | exactly one kind",
                "tasks=q;every=1m;zone=UTC | exactly one kind",
                "tasks=q;every=60 | with no unit",
                "tasks=q;every=0s | between 1ms and 100 years",
                "tasks=q;cron=30 6 * * * | write '0 30 6 * * *'",
                "tasks=q;cron=0 0 0 30 2 * | never comes",
                "tasks=q;corn=@daily | Did you mean"
            })
    void aMistakeInASeriesFailsTheStart(String settings, String words) {
        String[] properties = Stream.of(settings.split(";"))
                .map(setting -> "redis-mq.recurring.nightly." + setting)
                .toArray(String[]::new);

        assertFailsToStart(application(properties), "recurring.nightly", words);
    }

    @Test
    void anEmptyPrefixFailsTheStart() {
        assertFailsToStart(
                application("redis-mq.delay.keyspace.enabled=true", "redis-mq.delay.keyspace.prefix="),
                "prefix is empty");
    }

    @Test
    void nothingIsSetUpWhenTheLibraryIsOff() {
        withHandler("redis-mq.enabled=false")
                .run(context -> assertThat(context)
                        .doesNotHaveBean(DelayedMessageQueue.class)
                        .doesNotHaveBean(RecurringTasks.class));
    }

    private static ApplicationContextRunner withHandler(String... properties) {
        return application(properties).withBean("orderTimeout", OrderTimeout.class);
    }
}
