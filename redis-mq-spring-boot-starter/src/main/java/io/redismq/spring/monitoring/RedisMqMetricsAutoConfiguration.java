package io.redismq.spring.monitoring;

import io.micrometer.core.instrument.MeterRegistry;
import io.redismq.setup.RedisMq;
import io.redismq.spring.RedisMqCustomizer;
import io.redismq.spring.autoconfigure.RedisMqAutoConfiguration;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;

/** Registers the {@code redismq.*} meters, if the application has a meter registry. */
@AutoConfiguration(after = RedisMqAutoConfiguration.class)
@ConditionalOnBean(RedisMq.class)
@ConditionalOnBooleanProperty(name = "management.metrics.enable.redismq", matchIfMissing = true)
public final class RedisMqMetricsAutoConfiguration {

    // Ordered, so that the application's own customizers have the last word.
    @Bean
    @Order(0)
    RedisMqCustomizer redisMqMeters(ObjectProvider<MeterRegistry> registry) {
        return builder -> registry.ifUnique(builder::meterRegistry);
    }
}
