package io.redismq.test;

import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** A deployment's own connection factory, made on first use. */
final class SharedFactory {

    private @Nullable LettuceConnectionFactory factory;

    synchronized LettuceConnectionFactory of(RedisDeployment deployment) {
        if (factory == null) {
            factory = RedisDeployment.connect(deployment.properties());
        }
        return factory;
    }

    synchronized void destroy() {
        if (factory != null) {
            factory.destroy();
        }
    }
}
