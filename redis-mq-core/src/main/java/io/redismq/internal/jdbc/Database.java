package io.redismq.internal.jdbc;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import io.redismq.MqConfigurationException;
import io.redismq.RedisMqException;
import io.redismq.internal.spi.Micros;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.core.simple.JdbcClient.StatementSpec;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The application's database. In SQL given to it, {@code NOW_MICROS} is the database's clock. */
public final class Database {
    private static final int BACKGROUND_TIMEOUT_SECONDS = 30;

    private final DataSource dataSource;
    private final PlatformTransactionManager transactions;
    private final JdbcTemplate connections;
    private final JdbcClient joining;
    private final JdbcClient background;
    private final Supplier<Dialect> dialect;

    /** Connects to nothing yet. */
    public Database(DataSource dataSource, @Nullable PlatformTransactionManager transactions) {
        this.dataSource = dataSource;
        this.transactions = transactions != null ? transactions : new JdbcTransactionManager(dataSource);
        connections = new JdbcTemplate(dataSource);
        joining = JdbcClient.create(connections);
        var autoCommitting = new JdbcTemplate(new AutoCommitting(dataSource));
        autoCommitting.setQueryTimeout(BACKGROUND_TIMEOUT_SECONDS);
        background = JdbcClient.create(autoCommitting);
        dialect = Suppliers.memoize(() ->
                Dialect.of(onConnection(connection -> connection.getMetaData().getDatabaseProductName())));
    }

    public PlatformTransactionManager transactions() {
        return transactions;
    }

    /** A statement in the calling thread's transaction. */
    public StatementSpec inTransaction(String sql) {
        return statement(joining, sql);
    }

    /** A statement that commits by itself, so that a frozen process holds no lock. */
    public StatementSpec alone(String sql) {
        return statement(background, sql);
    }

    /** Deletes the rows with these keys that meet the condition, and waits for no lock on any other row. */
    public void deleteAlone(String table, String primaryKey, List<?> keys, String condition) {
        if (keys.isEmpty()) {
            return;
        }
        Map<String, ?> named = named(keys);
        List<String> placeholders =
                named.keySet().stream().map(name -> ":" + name).toList();
        alone(dialect.get().delete(table, primaryKey, placeholders) + " AND " + condition)
                .params(named)
                .update();
    }

    /** Names each value as a parameter, in order. */
    public static Map<String, Object> named(List<?> values) {
        Map<String, Object> named = new LinkedHashMap<>();
        values.forEach(value -> named.put("value" + named.size(), value));
        return named;
    }

    /** Whether the calling thread's transaction is on this database, and not on some other resource. */
    public boolean isInTransaction() {
        return TransactionSynchronizationManager.hasResource(dataSource) && !onConnection(Connection::getAutoCommit);
    }

    /** Commits what was written on the thread's connection after its transaction had ended. */
    public void commitStragglers() {
        onConnection(connection -> {
            connection.commit();
            return true;
        });
    }

    /** Throws if the table is missing. A database that is away passes, since it may return. */
    public void requireTable(String table) {
        try {
            alone("SELECT COUNT(*) FROM " + table + " WHERE 1 = 0").query().singleValue();
        } catch (BadSqlGrammarException missing) {
            throw new MqConfigurationException(
                    "The table " + table + " is missing, or may not be read.",
                    "Run " + dialect.get().schema() + " from the redis-mq-core jar,"
                            + " or set redis-mq.jdbc.initialize-schema=always.");
        } catch (DataAccessException away) {
            // The chores report it for as long as it lasts.
        }
    }

    /** Runs a chore's pass off the timer. */
    public static CompletableFuture<Duration> passOn(Executor workers, Supplier<Duration> pass) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return pass.get();
                    } catch (DataAccessException failure) {
                        throw new RedisMqException(describe(failure), failure);
                    }
                },
                workers);
    }

    /** A driver's message may quote values, or differ on every try, so only its codes are given. */
    public static String describe(DataAccessException failure) {
        String state = failure.getCause() instanceof SQLException sql ? ", SQL state " + sql.getSQLState() : "";
        return "The database failed with " + failure.getClass().getSimpleName() + state;
    }

    private StatementSpec statement(JdbcClient client, String sql) {
        return client.sql(sql.replace("NOW_MICROS", dialect.get().now)).param("clientNow", Micros.of(Instant.now()));
    }

    private <T> T onConnection(ConnectionCallback<T> action) {
        return requireNonNull(connections.execute(action));
    }

    /** Pools may be set to hand out connections that never commit. They undo this when one returns. */
    private static final class AutoCommitting extends DelegatingDataSource {
        AutoCommitting(DataSource target) {
            super(target);
        }

        @Override
        public Connection getConnection() throws SQLException {
            Connection connection = super.getConnection();
            try {
                connection.setAutoCommit(true);
                return connection;
            } catch (SQLException broken) {
                connection.close();
                throw broken;
            }
        }
    }
}
