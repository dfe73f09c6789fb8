package io.redismq.transactions;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Consumer;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

/** A schema of one test's own, with the library's tables and one for effects. */
final class TestDatabase implements AutoCloseable {
    enum Product {
        H2("h2"),
        POSTGRESQL("postgresql"),
        MARIADB("mysql");

        private final String platform;

        Product(String platform) {
            this.platform = platform;
        }

        /** Skips the test if nobody has said where the server is. H2 locks all schemas to change one, so none share a database. */
        String url(String schema) {
            String variable = "TEST_" + name() + "_URL";
            String url = this == H2 ? "jdbc:h2:mem:" + schema + ";DB_CLOSE_DELAY=-1" : System.getenv(variable);
            assumeTrue(url != null, variable + " is not set");
            return url;
        }
    }

    private final Product product;
    private final String schema = "t" + UUID.randomUUID().toString().replace("-", "");
    private final List<HikariDataSource> pools = new ArrayList<>();
    private final HikariDataSource dataSource;

    TestDatabase(Product product) {
        this.product = product;
        administer("CREATE SCHEMA " + schema);
        dataSource = pool(settings -> {});
        createTables();
        sql("CREATE TABLE effects (name VARCHAR(200) NOT NULL)"
                        + (product == Product.MARIADB ? " CHARSET utf8mb4" : ""))
                .update();
    }

    void createTables() {
        new ResourceDatabasePopulator(new ClassPathResource("io/redismq/jdbc/schema-" + product.platform + ".sql"))
                .execute(dataSource);
    }

    HikariDataSource dataSource() {
        return dataSource;
    }

    /** Another pool on the same schema. */
    HikariDataSource pool(Consumer<HikariDataSource> settings) {
        var pool = new HikariDataSource();
        pool.setJdbcUrl(product.url(schema));
        pool.setMinimumIdle(0);
        pool.setMaximumPoolSize(16);
        switch (product) {
            case H2 -> pool.setSchema(schema.toUpperCase(Locale.ROOT));
            case POSTGRESQL -> pool.addDataSourceProperty("currentSchema", schema);
            case MARIADB -> pool.setCatalog(schema);
        }
        settings.accept(pool);
        pools.add(pool);
        return pool;
    }

    JdbcClient.StatementSpec sql(String sql) {
        return JdbcClient.create(dataSource).sql(sql);
    }

    TransactionTemplate transaction() {
        return transaction(TransactionDefinition.PROPAGATION_REQUIRED);
    }

    TransactionTemplate transaction(int propagation) {
        var template = new TransactionTemplate(new JdbcTransactionManager(dataSource));
        template.setPropagationBehavior(propagation);
        return template;
    }

    void commit(Runnable work) {
        transaction().executeWithoutResult(status -> work.run());
    }

    void addEffect(String name) {
        sql("INSERT INTO effects VALUES (?)").param(name).update();
    }

    List<String> effects() {
        return sql("SELECT name FROM effects").query(String.class).list();
    }

    int rows(String table) {
        return sql("SELECT COUNT(*) FROM " + table).query(Integer.class).single();
    }

    @Override
    public void close() {
        pools.forEach(HikariDataSource::close);
        administer("DROP SCHEMA " + schema + (product == Product.MARIADB ? "" : " CASCADE"));
    }

    private void administer(String sql) {
        JdbcClient.create(new DriverManagerDataSource(product.url(schema)))
                .sql(sql)
                .update();
    }
}
