package io.redismq.test;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration.LettuceClientConfigurationBuilder;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** A running {@link RedisServer}, Sentinel set or Cluster, so that one test can run on each. */
public interface RedisDeployment extends AutoCloseable {

    /** A started factory, the same one on every call. It is destroyed when the deployment closes. */
    LettuceConnectionFactory connectionFactory();

    /** The Spring Boot properties that connect to this deployment: {@code spring.data.redis.*} and any TLS bundle. */
    Map<String, String> properties();

    /** The ports of the current primaries, on 127.0.0.1. */
    List<Integer> primaryPorts();

    /** Ends everything that this deployment started, and deletes its data. */
    @Override
    void close();

    /**
     * Starts a factory, which the caller destroys, from a deployment's {@link #properties()}. A child JVM that was
     * given them can pass {@code System.getProperties()}.
     */
    static LettuceConnectionFactory connect(Map<?, ?> properties) {
        return connect(properties, client -> {});
    }

    /** Like {@link #connect(Map)}, with client settings such as a command timeout or replica reads. */
    static LettuceConnectionFactory connect(Map<?, ?> properties, Consumer<LettuceClientConfigurationBuilder> client) {
        return new ConnectionProperties(properties).connect(client);
    }
}
