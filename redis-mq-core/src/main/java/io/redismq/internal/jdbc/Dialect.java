package io.redismq.internal.jdbc;

import io.redismq.MqConfigurationException;
import java.util.List;
import java.util.Locale;

/** The little SQL that differs between databases. */
enum Dialect {
    POSTGRESQL("CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000000 AS BIGINT)"),
    MYSQL("TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))") {
        /** For IN, MySQL may scan the table whatever the hints, and wait for every row that is not committed yet. */
        @Override
        String delete(String table, String primaryKey, List<String> values) {
            return "DELETE doomed FROM (SELECT " + String.join(" AS k UNION ALL SELECT ", values) + " AS k) given"
                    + " STRAIGHT_JOIN " + table + " doomed FORCE INDEX (PRIMARY) WHERE doomed." + primaryKey
                    + " = given.k";
        }
    },
    // H2's own clock stands still during a transaction.
    H2("CAST(:clientNow AS BIGINT)");

    /** Microseconds since 1970. */
    final String now;

    Dialect(String now) {
        this.now = now;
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

    /** Ends in a WHERE clause. */
    String delete(String table, String primaryKey, List<String> values) {
        return "DELETE FROM " + table + " WHERE " + primaryKey + " IN (" + String.join(",", values) + ")";
    }

    String schema() {
        return "io/redismq/jdbc/schema-" + name().toLowerCase(Locale.ROOT) + ".sql";
    }
}
