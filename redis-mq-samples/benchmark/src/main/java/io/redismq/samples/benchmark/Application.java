package io.redismq.samples.benchmark;

import io.redismq.MqListenerContainer;
import io.redismq.MqListenerRegistry;
import io.redismq.RedisMqTemplate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ConfigurableApplicationContext;

/** A Boot application with the starter, as a user would have it. */
final class Application implements AutoCloseable {

    /** The name of the listener bean. */
    static final String LISTENER = "listener";

    @EnableAutoConfiguration
    static final class Defaults {}

    private final ConfigurableApplicationContext context;

    Application(Map<String, String> connection, Map<String, Object> beans, List<String> properties) {
        context = new SpringApplicationBuilder(Defaults.class)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .properties(Map.<String, Object>copyOf(connection))
                .properties("logging.level.root=error", "logging.level.org.redisson=off")
                .properties("logging.level.io.redismq.MqListenerContainer=off")
                .properties(properties.toArray(String[]::new))
                .initializers(starting -> beans.forEach(starting.getBeanFactory()::registerSingleton))
                .run();
    }

    /** An application that only sends. */
    static Application of(Bench bench) {
        return new Application(bench.route.properties(), Map.of(), List.of());
    }

    /** An application whose listener runs, with default settings and concurrency 32. */
    static Application listening(Bench bench, Object listener, String source) {
        return new Application(
                bench.route.properties(), Map.of(LISTENER, listener), listenerProperties(source + " concurrency=32"));
    }

    /** Turns {@code "list=a ordered=true"} into the listener's properties. */
    static List<String> listenerProperties(String settings) {
        return Stream.of(settings.split(" "))
                .map(setting -> "redis-mq.listeners." + LISTENER + "." + setting)
                .toList();
    }

    /** Peers may log before any application has set the levels. */
    static void quietLogs() {
        LoggingSystem.get(Application.class.getClassLoader()).setLogLevel(null, LogLevel.OFF);
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    RedisMqTemplate mq() {
        return bean(RedisMqTemplate.class);
    }

    MqListenerContainer listener() {
        return bean(MqListenerRegistry.class).find(LISTENER).orElseThrow();
    }

    @Override
    public void close() {
        context.close();
    }
}
