package io.redismq.internal.jdbc;

import io.redismq.MqConfigurationException;
import java.util.Locale;

/** The little SQL that differs between databases. */
enum Dialect {
    POSTGRESQL("CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000000 AS BIGINT)", "DELETE FROM %s"),
    // Left to itself MySQL scans a small table, and waits for every row that is not committed yet.
    MYSQL(
            "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))",
            "DELETE doomed FROM %s doomed FORCE INDEX (PRIMARY)"),
    // H2's own clock stands still during a transaction.
    H2("CAST(:clientNow AS BIGINT)", "DELETE FROM %s");

    /** Microseconds since 1970. */
    final String now;

    final String deleteByPrimaryKey;

    Dialect(String now, String deleteByPrimaryKey) {
        this.now = now;
        this.deleteByPrimaryKey = deleteByPrimaryKey;
    }

    static Dialect of(String product) {
        return switch (product) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MySQL", "MariaDB" -> MYSQL;
            case "H2" -> H2;
            default ->
                throw new MqConfigurationException(
                        "The outbox and idempotency.store: jdbc do not support the database " + product + ".",
                        "Use PostgreSQL, MySQL, MariaDB or H2.");
        };
    }

    String schema() {
        return "io/redismq/jdbc/schema-" + name().toLowerCase(Locale.ROOT) + ".sql";
    }
}
