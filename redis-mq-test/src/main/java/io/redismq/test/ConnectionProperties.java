package io.redismq.test;

import static com.google.common.base.Preconditions.checkArgument;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.cluster.ClusterClientOptions;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration.LettuceClientConfigurationBuilder;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** The Spring Boot properties that deployments publish, and how to connect by them without Boot. */
record ConnectionProperties(Map<?, ?> values) {

    static final String HOST = "spring.data.redis.host";
    static final String PORT = "spring.data.redis.port";
    static final String DATABASE = "spring.data.redis.database";
    static final String USERNAME = "spring.data.redis.username";
    static final String PASSWORD = "spring.data.redis.password";
    static final String SENTINEL_MASTER = "spring.data.redis.sentinel.master";
    static final String SENTINEL_NODES = "spring.data.redis.sentinel.nodes";
    static final String CLUSTER_NODES = "spring.data.redis.cluster.nodes";
    static final String SSL_BUNDLE = "spring.data.redis.ssl.bundle";
    static final String SSL_BUNDLE_NAME = "redis-mq-test";
    static final String CERTIFICATE = "spring.ssl.bundle.pem." + SSL_BUNDLE_NAME + ".truststore.certificate";

    static String addresses(List<RedisServer> nodes) {
        return nodes.stream().map(node -> node.host() + ":" + node.port()).collect(Collectors.joining(","));
    }

    LettuceConnectionFactory connect(Consumer<LettuceClientConfigurationBuilder> customizer) {
        RedisConfiguration server = topology();
        if (server instanceof RedisConfiguration.WithAuthentication login) {
            login.setUsername(find(USERNAME));
            login.setPassword(find(PASSWORD));
        }
        if (server instanceof RedisConfiguration.WithDatabaseIndex indexed && find(DATABASE) != null) {
            indexed.setDatabase(Integer.parseInt(require(DATABASE)));
        }

        LettuceClientConfigurationBuilder client = LettuceClientConfiguration.builder();
        ClientOptions.Builder options =
                server instanceof RedisClusterConfiguration ? ClusterClientOptions.builder() : ClientOptions.builder();
        options.timeoutOptions(TimeoutOptions.enabled());
        if (find(CERTIFICATE) != null) {
            client.useSsl();
            options.sslOptions(LoopbackCertificate.trusting(Path.of(URI.create(require(CERTIFICATE)))));
        }
        customizer.accept(client.clientOptions(options.build()));

        LettuceConnectionFactory factory = new LettuceConnectionFactory(server, client.build());
        factory.start();
        return factory;
    }

    private RedisConfiguration topology() {
        if (find(CLUSTER_NODES) != null) {
            return new RedisClusterConfiguration(List.of(require(CLUSTER_NODES).split(",")));
        }
        if (find(SENTINEL_NODES) != null) {
            return new RedisSentinelConfiguration(
                    require(SENTINEL_MASTER), Set.of(require(SENTINEL_NODES).split(",")));
        }
        return new RedisStandaloneConfiguration(require(HOST), Integer.parseInt(require(PORT)));
    }

    private @Nullable String find(String name) {
        return Objects.toString(values.get(name), null);
    }

    private String require(String name) {
        String value = find(name);
        checkArgument(value != null, "The property %s is missing; pass a RedisDeployment's properties()", name);
        return value;
    }
}
