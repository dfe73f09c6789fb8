package io.redismq.spring.autoconfigure;

import io.redismq.DelayedMessageHandler;
import io.redismq.DelayedMessageQueue;
import io.redismq.RecurringTasks;
import io.redismq.setup.RedisMq;
import io.redismq.spring.RedisMqCustomizer;
import io.redismq.spring.listener.ListenerEndpoint;
import io.redismq.spring.listener.ListenerEndpointSource;
import io.redismq.spring.properties.TaskProperties;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Sets up the {@link DelayedMessageQueue} with its handlers and task keys, and {@link RecurringTasks}. */
@AutoConfiguration(after = RedisMqAutoConfiguration.class)
@Conditional(OnRedisMqEnabled.class)
@EnableConfigurationProperties(TaskProperties.class)
public final class RedisMqTasksAutoConfiguration {

    // First, so that the application's customizers come after all properties.
    @Bean
    @Order(Ordered.HIGHEST_PRECEDENCE)
    RedisMqCustomizer redisMqTaskCustomizer(TaskProperties properties) {
        return properties::applyTo;
    }

    @Bean
    @ConditionalOnMissingBean
    DelayedMessageQueue redisMqDelayedMessageQueue(RedisMq mq) {
        return mq.delayedMessages();
    }

    @Bean
    @ConditionalOnMissingBean
    RecurringTasks redisMqRecurringTasks(RedisMq mq) {
        return mq.recurringTasks();
    }

    @Bean
    ListenerEndpointSource redisMqDelayedMessageHandlers(ListableBeanFactory beans, RedisMq mq) {
        return () -> Stream.of(beans.getBeanNamesForType(DelayedMessageHandler.class))
                .filter(name -> !ScopedProxyUtils.isScopedTarget(name))
                .map(name -> endpoint(name, beans.getBean(name, DelayedMessageHandler.class), mq))
                .toList();
    }

    private static ListenerEndpoint endpoint(String name, DelayedMessageHandler handler, RedisMq mq) {
        return new ListenerEndpoint(
                name,
                "bean '" + name + "'",
                Map.of("tasks", Integer.toString(handler.getCode())),
                ListenerEndpoint.Takes.PAYLOAD,
                (registry, settings) -> mq.delayedMessages().register(settings, handler));
    }
}
