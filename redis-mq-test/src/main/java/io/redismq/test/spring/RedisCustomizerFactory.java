package io.redismq.test.spring;

import io.redismq.MessageCodec;
import io.redismq.setup.RedisMq;
import io.redismq.test.RedisMqTester;
import io.redismq.test.RedisServer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanRegistry;
import org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;
import tools.jackson.databind.json.JsonMapper;

/** Gives the application context of each {@link AutoConfigureRedisMq} test its server and its tester. */
final class RedisCustomizerFactory implements ContextCustomizerFactory {

    static final String SERVER = "redisMqTestServer";

    @Override
    public @Nullable ContextCustomizer createContextCustomizer(
            Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
        return TestContextAnnotationUtils.hasAnnotation(testClass, AutoConfigureRedisMq.class) ? new OwnRedis() : null;
    }

    /** All are equal, so that test classes share a cached context. */
    private record OwnRedis() implements ContextCustomizer {

        @Override
        public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
            RedisServer server = RedisServer.start();
            Map<String, Object> properties = new HashMap<>(server.properties());
            properties.put("spring.data.redis.url", "redis://" + server.host() + ":" + server.port());
            properties.put("spring.data.redis.ssl.enabled", "false");
            context.getEnvironment().getPropertySources().addFirst(new MapPropertySource(SERVER, properties));

            ((GenericApplicationContext) context).register((beans, environment) -> {
                beans.registerBean(SERVER, RedisServer.class, bean -> bean.supplier(other -> server));
                // Properties alone could not take back the application's password, Sentinel or Cluster.
                beans.registerBean(
                        DataRedisConnectionDetails.class,
                        bean -> bean.supplier(other -> new Details(other.bean(SERVER, RedisServer.class))));
                beans.registerBean(RedisMqTester.class, bean -> bean.lazyInit().supplier(OwnRedis::tester));
            });
        }

        private static RedisMqTester tester(BeanRegistry.SupplierContext beans) {
            return new RedisMqTester(
                    beans.bean(RedisMq.class),
                    beans.beanProvider(JsonMapper.class).getIfUnique(JsonMapper::shared),
                    beans.beanProvider(MessageCodec.class).getIfAvailable());
        }
    }

    private record Details(RedisServer server) implements DataRedisConnectionDetails {

        @Override
        public Standalone getStandalone() {
            return Standalone.of(server.host(), server.port());
        }
    }
}
