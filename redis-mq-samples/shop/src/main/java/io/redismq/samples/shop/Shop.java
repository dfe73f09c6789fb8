package io.redismq.samples.shop;

import io.redismq.test.RedisServer;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Places orders on a Redis of its own, and checks the books. Give {@code --spring.datasource.url} for PostgreSQL. */
@SpringBootApplication(proxyBeanMethods = false)
public class Shop {
    private static final int ORDERS = 1000;
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    public static void main(String[] arguments) throws InterruptedException {
        // Looking for Docker is noisy, and comes before Spring Boot has set logging up.
        LoggingSystem.get(Shop.class.getClassLoader()).beforeInitialize();
        Audit audit;
        try (RedisServer redis = RedisServer.start();
                ConfigurableApplicationContext shop = new SpringApplicationBuilder(Shop.class)
                        .properties(Map.<String, Object>copyOf(redis.properties()))
                        .run(arguments)) {
            audit = trade(shop);
        }
        System.exit(audit.balances() ? 0 : 1);
    }

    static Audit trade(ConfigurableApplicationContext shop) throws InterruptedException {
        int declined = shop.getBean(Customers.class).order(ORDERS);
        System.out.printf(
                "Placed %d orders; %d were declined and rolled back after sending their event.%n", ORDERS, declined);
        JdbcClient jdbc = shop.getBean(JdbcClient.class);
        Instant deadline = Instant.now().plus(PATIENCE);
        Audit audit = Audit.of(jdbc);
        while (audit.uncharged() > 0 && Instant.now().isBefore(deadline)) {
            Thread.sleep(100);
            audit = Audit.of(jdbc);
        }
        System.out.printf(
                "The books hold %d orders: %d uncharged, %d charged twice, and %d charges without an order.%n",
                audit.orders(), audit.uncharged(), audit.chargedTwice(), audit.chargedWithoutOrder());
        return audit;
    }
}
