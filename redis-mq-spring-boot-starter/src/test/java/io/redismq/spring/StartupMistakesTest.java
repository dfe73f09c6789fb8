package io.redismq.spring;

import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.redismq.MqListener;
import io.redismq.MqMessage;
import java.util.List;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.scheduling.annotation.Async;

class StartupMistakesTest extends StarterTest {

    static class Plain implements MqListener<String> {
        @Override
        public void onMessage(MqMessage<String> message) {}
    }

    @Test
    void aMisspeltPropertyIsReportedRatherThanTheMissingSourceThatFollows() {
        assertFailsToStart(
                telemetry("redisMq.listeners.telemetry.lisst=a"), "lisst", "redis-mq.listeners.telemetry.list?");
    }

    @Test
    void aListenerNeedsASource() {
        assertFailsToStart(telemetry(), "'telemetry' has no source", "redis-mq.listeners.telemetry.list");
    }

    @Test
    void aConfiguredIdNeedsAListener() {
        assertFailsToStart(telemetry("redisMq.listeners.telemtry.list=a"), "'telemtry'", "Did you mean 'telemetry'?");
    }

    @Test
    void idsThatTheEnvironmentCannotTellApartAreDuplicates() {
        assertFailsToStart(telemetry().withBean("Tele-metry", Plain.class), "bean 'telemetry' and bean 'Tele-metry'");
    }

    @Test
    void aLambdaNeedsADeclaredPayloadType() {
        MqListener<String> lambda = message -> {};
        assertFailsToStart(
                application().withBean("lambda", MqListener.class, () -> lambda), "bean 'lambda' is unknown");
    }

    @Test
    void theConnectionMustBeLettuce() {
        var other = ProxyFactory.getProxy(RedisConnectionFactory.class, (MethodInterceptor) call -> null);
        assertFailsToStart(
                application().withBean(RedisConnectionFactory.class, () -> other),
                "needs Lettuce",
                "@RedisMqConnection");
    }

    static class TwoParameters {
        @RedisMqListener(list = "a")
        void on(String payload, int attempt) {}
    }

    static class Returning {
        @RedisMqListener(list = "a")
        boolean on(String payload) {
            return false;
        }
    }

    static class Static {
        @RedisMqListener(list = "a")
        static void on(String payload) {}
    }

    static class Untyped {
        @RedisMqListener(list = "a")
        void on(MqMessage<?> message) {}
    }

    static class ListOfMessages {
        @RedisMqListener(list = "a")
        void on(List<MqMessage<String>> messages) {}
    }

    static class Forgetful {
        @Async
        @RedisMqListener(list = "a")
        void on(String payload) {}
    }

    static class TwoSources {
        @RedisMqListener(list = "a", tasks = "b")
        void on(String payload) {}
    }

    static class Unresolved {
        @RedisMqListener(list = "${missing}")
        void on(String payload) {}
    }

    static class Wordy {
        @RedisMqListener(list = "a", concurrency = "2-8")
        void on(String payload) {}
    }

    static class PayloadOnly {
        @RedisMqListener(list = "a")
        void on(String payload) {}
    }

    static Stream<Arguments> badMethods() {
        return Stream.of(
                arguments(TwoParameters.class, "TwoParameters.on of bean 'bad' has 2 parameters", "Take exactly one"),
                arguments(Returning.class, "returns boolean", "Return void"),
                arguments(Static.class, "is static", "Remove static"),
                arguments(Untyped.class, "payload type of method", "MqMessage<Order>"),
                arguments(ListOfMessages.class, "collection of MqMessage", "MqBatch<T>"),
                arguments(Forgetful.class, "is @Async", "raise concurrency"),
                arguments(TwoSources.class, "list [a] and tasks [b]", "Keep one"),
                arguments(Unresolved.class, "'${missing}'", "Define the property"),
                arguments(Wordy.class, "concurrency '2-8'", "Correct the annotation"),
                arguments(PayloadOnly.class, "can never acknowledge", "Take an MqMessage"));
    }

    @ParameterizedTest
    @MethodSource("badMethods")
    void aMethodThatCannotWorkIsNamedWithItsFix(Class<?> bean, String mistake, String fix) {
        assertFailsToStart(application("redisMq.defaults.ack=manual").withBean("bad", bean), mistake, fix);
    }

    private static ApplicationContextRunner telemetry(String... properties) {
        return application(properties).withBean("telemetry", Plain.class);
    }
}
