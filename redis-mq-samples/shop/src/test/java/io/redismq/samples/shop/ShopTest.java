package io.redismq.samples.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.util.concurrent.Uninterruptibles;
import io.redismq.MqListenerContainer;
import io.redismq.MqListenerRegistry;
import io.redismq.test.JavaProcess;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

class ShopTest {
    private static final int LEAST_KILLS = 2;
    private static final int MOST_KILLS = 4;
    private static final Duration KILLING_TIME = Duration.ofSeconds(15);

    /** Orders until it is killed. */
    static final class Producer {
        public static void main(String[] arguments) {
            Customers customers = SpringApplication.run(Shop.class, arguments).getBean(Customers.class);
            while (true) {
                if (customers.order(20) > 0) {
                    System.out.println("Working, and has rolled orders back");
                }
            }
        }
    }

    /** Charges until it is killed. */
    static final class Consumer {
        public static void main(String[] arguments) {
            MqListenerRegistry listeners =
                    SpringApplication.run(Shop.class, arguments).getBean(MqListenerRegistry.class);
            MqListenerContainer billing = listeners.find("billing").orElseThrow();
            await().forever()
                    .pollInterval(Duration.ofMillis(5))
                    .until(() -> billing.statistics().completed() > 0);
            System.out.println("Working");
        }
    }

    @Test
    void theBooksBalanceOnH2() throws InterruptedException {
        try (RedisServer redis = RedisServer.start();
                ConfigurableApplicationContext shop = SpringApplication.run(Shop.class, arguments(redis))) {
            Audit audit = Shop.trade(shop);
            assertThat(audit).isEqualTo(new Audit(audit.orders(), 0, 0, 0));
            assertThat(audit.orders()).isBetween(600, 950);

            JdbcClient jdbc = shop.getBean(JdbcClient.class);
            jdbc.sql("INSERT INTO orders VALUES ('unpaid', 1), ('twice', 1)").update();
            jdbc.sql("INSERT INTO charges VALUES ('twice', 1), ('twice', 1), ('ghost', 1)")
                    .update();
            assertThat(Audit.of(jdbc)).isEqualTo(new Audit(audit.orders() + 2, 1, 1, 1));
        }
    }

    @Test
    void eachCommittedOrderIsChargedOnceThoughProducerAndConsumerAreKilled() {
        String server = System.getenv("TEST_POSTGRESQL_URL");
        assumeTrue(server != null, "Set TEST_POSTGRESQL_URL to run the shop's crash test");
        String schema = "shop" + UUID.randomUUID().toString().replace("-", "");
        String url = server + (server.contains("?") ? "&" : "?") + "currentSchema=" + schema;
        var database = new DriverManagerDataSource(url);
        JdbcClient jdbc = JdbcClient.create(database);
        jdbc.sql("CREATE SCHEMA " + schema).update();
        try (RedisServer redis = RedisServer.start()) {
            new ResourceDatabasePopulator(new ClassPathResource("schema.sql")).execute(database);
            // Short, so that what a killed process held soon goes to the next.
            String[] quick = {
                "--spring.datasource.url=" + url,
                "--redisMq.defaults.lease=1s",
                "--redisMq.send.timeout=1s",
                "--redisMq.outbox.poll-interval=50ms"
            };
            var consumersDone = new CompletableFuture<Void>();
            var producers = CompletableFuture.runAsync(
                    () -> keepKilling(
                            JavaProcess.of(Producer.class)
                                    .arguments(arguments(redis, quick))
                                    .arguments("--redisMq.listeners.billing.enabled=false"),
                            () -> !consumersDone.isDone()),
                    task -> new Thread(task).start());
            try {
                Instant end = Instant.now().plus(KILLING_TIME);
                var started = new AtomicInteger();
                keepKilling(
                        JavaProcess.of(Consumer.class).arguments(arguments(redis, quick)),
                        () -> started.incrementAndGet() <= MOST_KILLS - LEAST_KILLS
                                && Instant.now().isBefore(end));
            } finally {
                consumersDone.complete(null);
                producers.join();
            }

            try (ConfigurableApplicationContext survivor = SpringApplication.run(Shop.class, arguments(redis, quick))) {
                await().atMost(Duration.ofMinutes(1)).until(() -> isDrained(survivor.getBean(JdbcClient.class), redis));
            }
            Audit audit = Audit.of(jdbc);
            System.out.println(audit);
            assertThat(audit.orders()).isPositive();
            assertThat(audit).isEqualTo(new Audit(audit.orders(), 0, 0, 0));
        } finally {
            jdbc.sql("DROP SCHEMA " + schema + " CASCADE").update();
        }
    }

    /** Kills one process after another, each at a random moment of its work. */
    private static void keepKilling(JavaProcess.Builder builder, BooleanSupplier more) {
        for (int kills = 0; kills < LEAST_KILLS || more.getAsBoolean(); kills++) {
            try (JavaProcess process = builder.start()) {
                process.awaitLine("Working");
                Uninterruptibles.sleepUninterruptibly(
                        Duration.ofMillis(ThreadLocalRandom.current().nextInt(500)));
                assertThat(process.isAlive()).as("%s", process.output()).isTrue();
                process.kill();
            }
        }
    }

    /** Nothing is left that could still become a charge. */
    private static boolean isDrained(JdbcClient jdbc, RedisServer redis) {
        return jdbc.sql("SELECT COUNT(*) FROM redis_mq_outbox")
                                .query(Integer.class)
                                .single()
                        == 0
                && Audit.of(jdbc).uncharged() == 0
                && redis.commands().xpending("orders", "billing").getCount() == 0;
    }

    private static String[] arguments(RedisServer redis, String... more) {
        return Stream.concat(redis.properties().entrySet().stream().map(entry -> "--" + entry), Stream.of(more))
                .toArray(String[]::new);
    }
}
