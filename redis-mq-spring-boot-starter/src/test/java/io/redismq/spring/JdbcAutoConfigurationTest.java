package io.redismq.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.redismq.MqBatch;
import io.redismq.RedisMqTemplate;
import io.redismq.SendOptions;
import io.redismq.spring.autoconfigure.RedisMqJdbcAutoConfiguration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

class JdbcAutoConfigurationTest extends StarterTest {
    private static final String OUTBOX = "redisMq.outbox.enabled=true";
    private static final String JDBC_STORE = "redisMq.listeners.billing.idempotency.store=jdbc";

    static class Billing {
        @RedisMqListener(id = "billing", list = "sales", idempotencyKey = "payload.orderId")
        void bill(Sale sale) {
            SEEN.add(sale);
        }
    }

    static class AsyncBilling {
        @RedisMqListener(id = "billing", list = "sales", idempotencyKey = "payload.orderId")
        CompletionStage<Void> bill(Sale sale) {
            return CompletableFuture.runAsync(() -> SEEN.add(sale));
        }
    }

    static class AsyncBatchBilling {
        @RedisMqListener(id = "billing", list = "sales", idempotencyKey = "payload.orderId")
        CompletionStage<Void> bill(MqBatch<Sale> sales) {
            return CompletableFuture.runAsync(() -> SEEN.addAll(sales.payloads()));
        }
    }

    private static ApplicationContextRunner withoutDatabase(String... properties) {
        return application(properties).withConfiguration(AutoConfigurations.of(RedisMqJdbcAutoConfiguration.class));
    }

    private static ApplicationContextRunner withDatabase(String... properties) {
        return withoutDatabase(properties)
                .withConfiguration(AutoConfigurations.of(
                        DataSourceAutoConfiguration.class, DataSourceTransactionManagerAutoConfiguration.class));
    }

    private static int count(ApplicationContext context, String rows) {
        return JdbcClient.create(context.getBean(DataSource.class))
                .sql("SELECT COUNT(*) FROM " + rows)
                .query(Integer.class)
                .single();
    }

    private static void sendsThroughTheOutbox(ApplicationContext context) {
        new TransactionTemplate(context.getBean(PlatformTransactionManager.class)).executeWithoutResult(status -> {
            context.getBean(RedisMqTemplate.class)
                    .list("sales")
                    .send(new Sale(1), SendOptions.builder().afterCommit().build());
            assertThat(count(context, "redis_mq_outbox")).isOne();
        });
        eventually(() -> assertThat(redis.commands().llen("sales")).isOne());
    }

    @Test
    void theOutboxNeedsOnlyItsSwitchOnAnEmbeddedDatabase() {
        withDatabase(OUTBOX).run(JdbcAutoConfigurationTest::sendsThroughTheOutbox);
    }

    @Test
    void theTablesAreThereInTimeUnderLazyInitialization() {
        withDatabase(OUTBOX, "redisMq.outbox.poll-interval=1h")
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .run(JdbcAutoConfigurationTest::sendsThroughTheOutbox);
    }

    @ParameterizedTest
    @ValueSource(strings = {"TEST_POSTGRESQL_URL", "TEST_MARIADB_URL"})
    void aServerGetsTablesOnlyWhenAskedTo(String variable) {
        String url = System.getenv(variable);
        assumeTrue(url != null, variable + " is not set");
        boolean postgres = url.startsWith("jdbc:postgresql");
        String schema = "s" + UUID.randomUUID().toString().replace("-", "");
        JdbcClient server = JdbcClient.create(new DriverManagerDataSource(url));
        server.sql("CREATE SCHEMA " + schema).update();
        try {
            ApplicationContextRunner application = withDatabase(
                    OUTBOX,
                    "spring.datasource.url=" + url,
                    "spring.datasource.hikari." + (postgres ? "schema=" : "catalog=") + schema);
            assertFailsToStart(application, "redis_mq_outbox is missing", "initialize-schema=always");
            application
                    .withPropertyValues("redisMq.jdbc.initialize-schema=always")
                    .run(JdbcAutoConfigurationTest::sendsThroughTheOutbox);
        } finally {
            server.sql("DROP SCHEMA " + schema + (postgres ? " CASCADE" : "")).update();
        }
    }

    @Test
    void theJdbcStoreCommitsThroughTheApplicationsTransactionManager() {
        var commits = new AtomicInteger();
        withDatabase(JDBC_STORE)
                .withBean(Billing.class)
                .withInitializer(context -> ((GenericApplicationContext) context)
                        .registerBean(
                                PlatformTransactionManager.class,
                                () -> new JdbcTransactionManager(context.getBean(DataSource.class)) {
                                    @Override
                                    protected void doCommit(DefaultTransactionStatus status) {
                                        super.doCommit(status);
                                        commits.incrementAndGet();
                                    }
                                }))
                .run(context -> {
                    context.getBean(RedisMqTemplate.class).list("sales").sendAll(List.of(new Sale(1), new Sale(1)));
                    eventually(() -> assertThat(
                                    listener(context, "billing").statistics().duplicates())
                            .isOne());
                    awaitSeen(new Sale(1));
                    assertThat(count(context, "redis_mq_idempotency")).isOne();
                    eventually(() -> assertThat(commits).hasPositiveValue());
                });
    }

    @Test
    void anApplicationThatUsesNeitherGetsNoTables() {
        withDatabase()
                .withBean(Billing.class)
                .run(context -> assertThat(
                                count(context, "information_schema.tables WHERE table_name LIKE 'REDIS_MQ%'"))
                        .isZero());
    }

    @Test
    void mistakesFailTheStart() {
        assertFailsToStart(withoutDatabase(OUTBOX), "outbox.enabled", "no DataSource");
        assertFailsToStart(withoutDatabase(JDBC_STORE).withBean(Billing.class), "store: jdbc", "no DataSource");
        assertFailsToStart(
                withDatabase(OUTBOX, "redisMq.jdbc.initialize-schema=never"),
                "redis_mq_outbox is missing",
                "schema-h2.sql");
        assertFailsToStart(withDatabase("redisMq.outbox.enable=true"), "redis-mq.outbox.enabled?");
        assertFailsToStart(withDatabase(JDBC_STORE).withBean(AsyncBilling.class), "CompletionStage", "store: jdbc");
        assertFailsToStart(
                withDatabase(JDBC_STORE).withBean(AsyncBatchBilling.class), "CompletionStage", "store: jdbc");
    }
}
