package io.redismq.spring.autoconfigure;

import io.redismq.ListenerSettings;
import io.redismq.spring.properties.RedisMqProperties;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** An application that has a database, but uses none of it for redis-mq, gets no tables. */
final class OnTablesInUse extends SpringBootCondition {
    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        Binder binder = Binder.get(context.getEnvironment());
        RedisMqProperties all = binder.bindOrCreate(RedisMqProperties.PREFIX, RedisMqProperties.class);
        boolean used = all.outbox().enabled()
                || binder.bind(RedisMqProperties.PREFIX + ".jdbc", RedisMqProperties.Jdbc.class)
                        .isBound()
                || Stream.concat(Stream.of(all.defaults()), all.listeners().values().stream())
                        .map(listener -> listener.idempotency())
                        .anyMatch(guard -> guard != null && guard.store() == ListenerSettings.Store.JDBC);
        return new ConditionOutcome(used, (used ? "a" : "no") + " property asks for the tables of redis-mq");
    }
}
