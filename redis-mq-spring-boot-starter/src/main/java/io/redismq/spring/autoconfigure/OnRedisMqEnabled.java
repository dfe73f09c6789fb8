package io.redismq.spring.autoconfigure;

import io.redismq.spring.properties.RedisMqProperties;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Binds the switch as a boolean. Spring Boot's own condition would take "yes", or a typo, for off. */
final class OnRedisMqEnabled extends SpringBootCondition {

    private static final String PROPERTY = RedisMqProperties.PREFIX + ".enabled";

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        boolean enabled = Binder.get(context.getEnvironment())
                .bind(PROPERTY, Boolean.class)
                .orElseGet(() -> true);
        return new ConditionOutcome(enabled, PROPERTY + " is " + enabled);
    }
}
