package io.redismq.spring.autoconfigure;

import io.redismq.DelayedMessageQueue;
import io.redismq.IdempotencyGuard;
import io.redismq.MessageCodec;
import io.redismq.MqConfigurationException;
import io.redismq.MqListenerRegistry;
import io.redismq.RecurringTasks;
import io.redismq.RedisMqAdmin;
import io.redismq.RedisMqTemplate;
import io.redismq.setup.RedisMq;
import io.redismq.setup.RedisMqBuilder;
import io.redismq.spring.RedisMqConnection;
import io.redismq.spring.RedisMqCustomizer;
import io.redismq.spring.listener.ListenerRegistrar;
import io.redismq.spring.properties.PropertyCheck;
import io.redismq.spring.properties.RedisMqProperties;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.data.redis.autoconfigure.DataRedisAutoConfiguration;
import org.springframework.boot.thread.Threading;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.env.Environment;
import org.springframework.core.task.VirtualThreadTaskExecutor;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import tools.jackson.databind.json.JsonMapper;

/** Sets up redis-mq on the application's Redis connection, unless {@code redis-mq.enabled} is false. */
@AutoConfiguration(after = DataRedisAutoConfiguration.class)
@Conditional(OnRedisMqEnabled.class)
@EnableConfigurationProperties(RedisMqProperties.class)
public final class RedisMqAutoConfiguration {

    // Before any bean, so that a misspelt property is reported and not what follows from it.
    @Bean
    static BeanFactoryPostProcessor redisMqPropertyCheck(Environment environment) {
        return beans -> PropertyCheck.run(environment);
    }

    @Bean
    @ConditionalOnMissingBean
    RedisMq redisMq(
            @RedisMqConnection ObjectProvider<RedisConnectionFactory> dedicated,
            ObjectProvider<RedisConnectionFactory> shared,
            ObjectProvider<JsonMapper> mapper,
            ObjectProvider<MessageCodec> codec,
            ObjectProvider<RedisMqCustomizer> customizers,
            RedisMqProperties properties,
            Environment environment) {
        RedisConnectionFactory factory = dedicated.getIfAvailable();
        RedisMqBuilder builder = RedisMq.builder(lettuce(factory != null ? factory : shared.getIfUnique()));
        mapper.ifUnique(builder::jsonMapper);
        codec.ifAvailable(builder::codec);
        if (Threading.VIRTUAL.isActive(environment)) {
            builder.threadFactory(new VirtualThreadTaskExecutor("redis-mq-worker-").getVirtualThreadFactory());
        }
        properties.applyTo(builder);
        customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
        return builder.build();
    }

    @Bean
    @ConditionalOnMissingBean
    RedisMqTemplate redisMqTemplate(RedisMq mq) {
        return mq.template();
    }

    @Bean
    @ConditionalOnMissingBean
    MqListenerRegistry redisMqListenerRegistry(RedisMq mq) {
        return mq.listeners();
    }

    @Bean
    @ConditionalOnMissingBean
    IdempotencyGuard redisMqIdempotencyGuard(RedisMq mq) {
        return mq.idempotencyGuard();
    }

    @Bean
    @ConditionalOnMissingBean
    RedisMqAdmin redisMqAdmin(RedisMq mq) {
        return mq.admin();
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
    HandlerBeans redisMqHandlerBeans(ListableBeanFactory beans) {
        return new HandlerBeans(beans);
    }

    @Bean
    ListenerRegistrar redisMqListenerRegistrar(
            ConfigurableListableBeanFactory beans,
            RedisMqProperties properties,
            MqListenerRegistry registry,
            RedisMq mq) {
        return new ListenerRegistrar(beans, properties, registry, mq.delayedMessages());
    }

    @Bean
    SmartLifecycle redisMqSendersLifecycle(RedisMq mq) {
        return new Phase(Phase.SENDERS, mq::open, mq::close);
    }

    @Bean
    SmartLifecycle redisMqListenersLifecycle(RedisMq mq) {
        return new Phase(Phase.LISTENERS, mq::startListeners, mq::stopListeners);
    }

    private static LettuceConnectionFactory lettuce(@Nullable RedisConnectionFactory factory) {
        if (factory instanceof LettuceConnectionFactory lettuce) {
            return lettuce;
        }
        String dedicate = "a LettuceConnectionFactory bean with @RedisMqConnection.";
        throw factory == null
                ? new MqConfigurationException(
                        "redis-mq needs one Redis connection factory, and the application has none or several.",
                        "Leave DataRedisAutoConfiguration on and set spring.data.redis.*, or mark " + dedicate)
                : new MqConfigurationException(
                        "redis-mq needs Lettuce, but the connection factory is a "
                                + factory.getClass().getName() + ".",
                        "Set spring.data.redis.client-type=lettuce, or keep that factory and add " + dedicate);
    }
}
