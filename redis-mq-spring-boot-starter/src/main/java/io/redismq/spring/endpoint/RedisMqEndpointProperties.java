package io.redismq.spring.endpoint;

import java.util.Set;
import org.springframework.boot.actuate.endpoint.Show;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Settings of the {@code redismq} endpoint.
 *
 * @param showPayloads When to show payloads, and what may quote them: keys, headers and the messages of exceptions.
 * @param roles Roles of which a user needs one to be authorized to see payloads. If empty, any authenticated user is.
 */
@ConfigurationProperties("management.endpoint.redismq")
public record RedisMqEndpointProperties(
        @DefaultValue("never") Show showPayloads,
        @DefaultValue Set<String> roles) {}
