package io.redismq.spring.autoconfigure;

import io.redismq.spring.RedisMqCustomizer;
import io.redismq.spring.properties.RedisMqProperties;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.jdbc.DatabaseDriver;
import org.springframework.boot.jdbc.init.DataSourceScriptDatabaseInitializer;
import org.springframework.boot.jdbc.init.PlatformPlaceholderDatabaseDriverResolver;
import org.springframework.boot.sql.init.DatabaseInitializationMode;
import org.springframework.boot.sql.init.DatabaseInitializationSettings;
import org.springframework.boot.sql.init.dependency.DatabaseInitializationDependencyConfigurer;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.annotation.Order;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;

/**
 * Gives redis-mq the application's database, for the outbox and {@code idempotency.store: jdbc}. An application's
 * own {@link RedisMqCustomizer} runs later, and may name another.
 */
@AutoConfiguration(afterName = "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration")
@Conditional(OnRedisMqEnabled.class)
@EnableConfigurationProperties(RedisMqProperties.class)
public final class RedisMqJdbcAutoConfiguration {
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(JdbcClient.class)
    @ConditionalOnSingleCandidate(DataSource.class)
    static final class Database {
        @Bean
        @Order(0)
        RedisMqCustomizer redisMqDataSourceCustomizer(
                DataSource dataSource, ObjectProvider<PlatformTransactionManager> managers) {
            return builder -> builder.dataSource(dataSource)
                    .transactionManager(new LazyTransactionManager(
                            () -> managers.getIfUnique(() -> new JdbcTransactionManager(dataSource))));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(DataSourceScriptDatabaseInitializer.class)
    @ConditionalOnSingleCandidate(DataSource.class)
    @Conditional(OnTablesInUse.class)
    @Import(DatabaseInitializationDependencyConfigurer.class)
    static final class Tables {
        @Bean
        @ConditionalOnMissingBean(name = "redisMqSchemaInitializer")
        DataSourceScriptDatabaseInitializer redisMqSchemaInitializer(
                DataSource dataSource, RedisMqProperties properties) {
            var settings = new DatabaseInitializationSettings();
            settings.setMode(DatabaseInitializationMode.valueOf(
                    properties.jdbc().initializeSchema().name()));
            if (settings.getMode() != DatabaseInitializationMode.NEVER) {
                settings.setSchemaLocations(new PlatformPlaceholderDatabaseDriverResolver()
                        .withDriverPlatform(DatabaseDriver.MARIADB, "mysql")
                        .resolveAll(dataSource, "classpath:io/redismq/jdbc/schema-@@platform@@.sql"));
            }
            // Instances that start together race to create a table. One that is still missing fails the start later.
            settings.setContinueOnError(true);
            return new DataSourceScriptDatabaseInitializer(dataSource, settings);
        }

        /** Changes nothing: it only makes the library wait for the tables, whether Flyway or a script makes them. */
        @Bean
        @DependsOnDatabaseInitialization
        RedisMqCustomizer redisMqAfterDatabaseInitialization() {
            return builder -> {};
        }
    }
}
