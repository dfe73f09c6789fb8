package io.redismq.test;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.sentinel.api.StatefulRedisSentinelConnection;
import io.lettuce.core.sentinel.api.sync.RedisSentinelCommands;
import org.jspecify.annotations.Nullable;

/** Unrestricted access to one server. It reconnects only when asked, so it is silent while the server is down. */
final class AdminClient implements AutoCloseable {

    private static final ClientResources THREADS = ClientResources.create();

    private final RedisClient client;
    private @Nullable StatefulRedisConnection<String, String> connection;
    private @Nullable StatefulRedisSentinelConnection<String, String> sentinel;

    AdminClient(ServerSettings settings, int port) {
        RedisURI.Builder uri = RedisURI.Builder.redis(ReservedPort.LOOPBACK, port)
                .withDatabase(settings.database())
                .withSsl(settings.tls());
        if (settings.password() != null) {
            uri.withPassword(settings.password().toCharArray());
        }
        ClientOptions.Builder options = ClientOptions.builder().autoReconnect(false);
        if (settings.tls()) {
            options.sslOptions(
                    LoopbackCertificate.trusting(LoopbackCertificate.shared().certificate()));
        }
        client = RedisClient.create(THREADS, uri.build());
        client.setOptions(options.build());
    }

    synchronized RedisCommands<String, String> commands() {
        if (connection == null || !connection.isOpen()) {
            connection = client.connect();
        }
        return connection.sync();
    }

    synchronized RedisSentinelCommands<String, String> sentinelCommands() {
        if (sentinel == null || !sentinel.isOpen()) {
            sentinel = client.connectSentinel();
        }
        return sentinel.sync();
    }

    @Override
    public void close() {
        client.shutdown();
    }
}
