package io.redismq.samples.iot;

import io.redismq.test.RedisServer;
import java.time.Duration;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ConfigurableApplicationContext;

/** Lets the gateways push to a Redis of its own, waits until every reading is stored, and says how it went. */
@SpringBootApplication(proxyBeanMethods = false)
public final class IotPlatform {

    private static final int DEVICES = 2000;
    private static final int READINGS_EACH = 25;

    private IotPlatform() {}

    public static void main(String[] args) throws InterruptedException {
        // Looking for Docker is noisy, and comes before Spring Boot has set logging up.
        LoggingSystem.get(IotPlatform.class.getClassLoader()).beforeInitialize();
        var application = new SpringApplication(IotPlatform.class);
        try (RedisServer redis = RedisServer.start()) {
            application.setDefaultProperties(Map.copyOf(redis.properties()));
            try (ConfigurableApplicationContext context = application.run(args)) {
                System.out.println(DEVICES + " devices push " + READINGS_EACH + " readings each with RPUSH.");
                context.getBean(Gateway.class).push(DEVICES, READINGS_EACH);

                ReadingTable table = context.getBean(ReadingTable.class);
                table.awaitRows(DEVICES * READINGS_EACH, Duration.ofMinutes(1));
                System.out.println(table.summary());
            }
        }
    }
}
