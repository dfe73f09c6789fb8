package io.redismq.spring.properties;

import io.redismq.setup.RedisMqBuilder;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.PropertyMapper;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The outbox's properties.
 *
 * @param enabled Whether afterCommit writes go to a table in the caller's transaction, and from there to Redis.
 * @param pollInterval How often to look for rows that another instance left behind; 1s if not set.
 */
@ConfigurationProperties(OutboxProperties.PREFIX)
public record OutboxProperties(
        @DefaultValue("false") boolean enabled, @Nullable Duration pollInterval) {
    public static final String PREFIX = RedisMqProperties.PREFIX + ".outbox";

    public void applyTo(RedisMqBuilder builder) {
        builder.outbox(enabled);
        PropertyMapper.get().from(pollInterval).to(builder::outboxPollInterval);
    }
}
