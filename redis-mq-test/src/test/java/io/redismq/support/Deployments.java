package io.redismq.support;

import com.google.common.base.Suppliers;
import io.lettuce.core.ReadFrom;
import io.lettuce.core.protocol.ProtocolVersion;
import io.redismq.test.RedisCluster;
import io.redismq.test.RedisDeployment;
import io.redismq.test.RedisSentinelSet;
import io.redismq.test.RedisServer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration.LettuceClientConfigurationBuilder;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * The Redis that tests share, started once for each JVM. The system property {@code redismq.deployment} picks it:
 *
 * <ul>
 *   <li>{@code standalone} (the default), {@code sentinel} or {@code cluster}
 *   <li>{@code hardened}: TLS, database 3, and the least ACL, which refuses {@code CLIENT TRACKING}
 *   <li>{@code hardened-sentinel}: a password, database 5, RESP2 and replica reads
 *   <li>{@code hardened-cluster}: TLS, the least ACL with {@code CLIENT TRACKING}, and replica reads
 * </ul>
 */
public final class Deployments {

    /** The commands that listeners, senders and the admin API need on any deployment. */
    public static final String LEAST_ACL = "+eval +evalsha +time +type +exists +unlink"
            + " +lpush +rpush +lrange +ltrim +llen"
            + " +hset +hget +hmget +hgetall +hdel +hexists +hincrby +hlen +hstrlen +hscan"
            + " +zadd +zrem +zscore +zmscore +zcard +zcount +zrange +zrangebyscore +zremrangebyrank"
            + " +xadd +xreadgroup +xack +xclaim +xpending +xrange +xlen +xdel +xtrim +xgroup +xinfo";

    private static final String NAME = System.getProperty("redismq.deployment", "standalone");
    private static final String PASSWORD = "default-secret";
    private static final Supplier<RedisDeployment> SHARED = Suppliers.memoize(Deployments::start);
    private static final Supplier<LettuceConnectionFactory> UNRESTRICTED = Suppliers.memoize(Deployments::logInFully);

    private Deployments() {}

    public static RedisDeployment shared() {
        return SHARED.get();
    }

    /** The shared deployment with full rights and no replica reads, to arrange and inspect state. */
    public static LettuceConnectionFactory unrestricted() {
        return UNRESTRICTED.get();
    }

    static boolean isCluster() {
        return NAME.endsWith("cluster");
    }

    private static RedisDeployment start() {
        return switch (NAME) {
            case "standalone" -> RedisServer.start();
            case "sentinel" -> RedisSentinelSet.start();
            case "cluster" -> RedisCluster.start();
            case "hardened" -> leastRights("+select").tls().database(3).start();
            case "hardened-sentinel" ->
                Tuned.of(
                        RedisSentinelSet.start(
                                RedisServer.builder().password(PASSWORD).database(5)),
                        client -> client.readFrom(ReadFrom.REPLICA_PREFERRED)
                                .clientOptions(client.build()
                                        .getClientOptions()
                                        .orElseThrow()
                                        .mutate()
                                        .protocolVersion(ProtocolVersion.RESP2)
                                        .build()));
            case "hardened-cluster" ->
                Tuned.of(
                        RedisCluster.startWithReplicas(
                                leastRights("+cluster|nodes +client|tracking").tls()),
                        client -> client.readFrom(ReadFrom.REPLICA_PREFERRED));
            default ->
                throw new IllegalArgumentException("redismq.deployment is '" + NAME
                        + "'. Use standalone, sentinel, cluster, hardened, hardened-sentinel or hardened-cluster");
        };
    }

    private static RedisServer.Builder leastRights(String more) {
        return RedisServer.builder()
                .password(PASSWORD)
                .user("mq", "mq-secret", ("~* " + LEAST_ACL + " " + more).split(" "));
    }

    private static LettuceConnectionFactory logInFully() {
        if (!NAME.startsWith("hardened")) {
            return shared().connectionFactory();
        }
        Map<String, String> properties = new HashMap<>(shared().properties());
        properties.remove("spring.data.redis.username");
        properties.put("spring.data.redis.password", PASSWORD);
        return RedisDeployment.connect(properties);
    }

    /** A deployment whose factory has client settings of its own. */
    private record Tuned(RedisDeployment servers, LettuceConnectionFactory connectionFactory)
            implements RedisDeployment {

        static Tuned of(RedisDeployment servers, Consumer<LettuceClientConfigurationBuilder> client) {
            return new Tuned(servers, RedisDeployment.connect(servers.properties(), client));
        }

        @Override
        public Map<String, String> properties() {
            return servers.properties();
        }

        @Override
        public List<Integer> primaryPorts() {
            return servers.primaryPorts();
        }

        @Override
        public void close() {
            connectionFactory.destroy();
            servers.close();
        }
    }
}
