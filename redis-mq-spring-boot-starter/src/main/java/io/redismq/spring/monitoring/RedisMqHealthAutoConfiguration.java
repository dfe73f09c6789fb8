package io.redismq.spring.monitoring;

import io.redismq.setup.RedisMq;
import io.redismq.spring.autoconfigure.RedisMqAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;

/** Adds the {@code redisMq} health indicator, if the application has Spring Boot's health support. */
@AutoConfiguration(after = RedisMqAutoConfiguration.class)
@ConditionalOnClass(HealthIndicator.class)
@ConditionalOnBean(RedisMq.class)
@ConditionalOnEnabledHealthIndicator("redismq")
public final class RedisMqHealthAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean(name = {"redisMqHealthIndicator", "redisMqHealthContributor"})
    HealthIndicator redisMqHealthIndicator(RedisMq mq) {
        return new RedisMqHealthIndicator(mq);
    }
}
