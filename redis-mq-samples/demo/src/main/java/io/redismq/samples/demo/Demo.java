package io.redismq.samples.demo;

import io.redismq.test.RedisServer;
import java.util.List;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ConfigurableApplicationContext;

/** Tours the library on a Redis of its own, and ends. With {@code --live} it stays up and serves the dashboard. */
@SpringBootApplication(proxyBeanMethods = false)
public final class Demo {

    private Demo() {}

    public static void main(String[] args) throws InterruptedException {
        // Looking for Docker is noisy, and comes before Spring Boot has set logging up.
        LoggingSystem.get(Demo.class.getClassLoader()).beforeInitialize();
        boolean live = List.of(args).contains("--live");
        var application = new SpringApplication(Demo.class);
        if (live) {
            application.setAdditionalProfiles("live");
        }
        RedisServer redis = RedisServer.start();
        // Shutdown handlers run after the context has closed, so Redis outlives the listeners.
        SpringApplication.getShutdownHandlers().add(redis::close);
        application.setDefaultProperties(Map.copyOf(redis.properties()));

        try (ConfigurableApplicationContext context = application.run(args)) {
            context.getBean(Tour.class).run();
            if (live) {
                context.getBean(LiveTraffic.class).runWhile(context::isActive);
            }
        }
    }
}
