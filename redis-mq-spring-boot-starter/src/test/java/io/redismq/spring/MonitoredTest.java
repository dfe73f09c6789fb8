package io.redismq.spring;

import io.redismq.setup.RedisMq;
import java.util.Map;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.ApplicationContext;

/** Runs applications with every auto-configuration on the class path, Actuator's among them. */
abstract class MonitoredTest extends StarterTest {

    @EnableAutoConfiguration
    static class Everything {}

    static ApplicationContextRunner withTracer(Map<String, String> connection) {
        return new ApplicationContextRunner()
                .withUserConfiguration(Everything.class)
                .withInitializer(TestPropertyValues.of(connection)::applyTo);
    }

    static ApplicationContextRunner withoutTracer(Map<String, String> connection) {
        return withTracer(connection)
                .withClassLoader(new FilteredClassLoader("io.micrometer.tracing", "io.opentelemetry"));
    }

    static RedisMq mq(ApplicationContext context) {
        return context.getBean(RedisMq.class);
    }
}
