package io.redismq.spring.monitoring;

import io.lettuce.core.tracing.LettuceObservationContext;
import io.micrometer.observation.ObservationPredicate;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Tracer;
import io.redismq.setup.RedisMq;
import io.redismq.spring.RedisMqCustomizer;
import io.redismq.spring.autoconfigure.RedisMqAutoConfiguration;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;

/** Observes sends and runs if the application has a tracer. Without one, the meters say as much for far less. */
@AutoConfiguration(after = RedisMqAutoConfiguration.class)
@ConditionalOnBean(RedisMq.class)
public final class RedisMqObservationAutoConfiguration {

    /** Spring Boot has Lettuce observe every command, which would make a trace of each poll and lease renewal. */
    @Bean
    ObservationPredicate redisMqOwnCommandsFilter() {
        return (name, context) -> !(context instanceof LettuceObservationContext lettuce
                && lettuce.hasCommand()
                && isOurs(lettuce.getRequiredCommand().getOutput()));
    }

    private static boolean isOurs(@Nullable Object output) {
        return output != null && output.getClass().getName().startsWith("io.redismq.internal.");
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(Tracer.class)
    @ConditionalOnBooleanProperty(name = "management.observations.enable.redismq", matchIfMissing = true)
    static class Tracing {

        // Ordered, so that the application's own customizers have the last word.
        @Bean
        @Order(0)
        RedisMqCustomizer redisMqObservations(
                ObjectProvider<Tracer> tracer, ObjectProvider<ObservationRegistry> registry) {
            return builder -> {
                if (!Tracer.NOOP.equals(tracerOrNoop(tracer))) {
                    registry.ifUnique(builder::observationRegistry);
                }
            };
        }

        // Ahead of Spring Boot's general handler, since only the first that matches makes the span.
        @Bean
        @Order(0)
        BatchLinks redisMqBatchLinks(ObjectProvider<Tracer> tracer) {
            return new BatchLinks(tracerOrNoop(tracer));
        }

        private static Tracer tracerOrNoop(ObjectProvider<Tracer> tracer) {
            return tracer.getIfUnique(() -> Tracer.NOOP);
        }
    }
}
