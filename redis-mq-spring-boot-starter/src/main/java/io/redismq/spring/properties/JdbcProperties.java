package io.redismq.spring.properties;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The properties of the library's tables.
 *
 * @param initializeSchema When to create the tables of the outbox and of the JDBC idempotency store.
 */
@ConfigurationProperties(JdbcProperties.PREFIX)
public record JdbcProperties(@DefaultValue("embedded") Initialization initializeSchema) {
    public static final String PREFIX = RedisMqProperties.PREFIX + ".jdbc";

    /** Spring Boot's own modes, whose class is absent without JDBC. */
    public enum Initialization {
        ALWAYS,
        EMBEDDED,
        NEVER
    }
}
