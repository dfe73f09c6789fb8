package io.redismq.test;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import io.lettuce.core.api.sync.RedisCommands;
import io.redismq.test.ServerSettings.Role;
import io.redismq.test.ServerSettings.User;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * A real Redis on a free loopback port, with its own temporary directory.
 *
 * <p>It runs the first of these that exists: the binary named by the environment variable {@code REDIS_SERVER};
 * {@code redis-server} on the PATH; a Docker container (not for TLS, Sentinel or Cluster); a bundled Redis 6.2.
 *
 * <pre>{@code
 * try (RedisServer redis = RedisServer.start()) {
 *     redis.commands().rpush("orders", "{\"id\":1}");
 * }
 * }</pre>
 */
public final class RedisServer implements RedisDeployment {

    private static final int PORT_ATTEMPTS = 5;

    private final ServerSettings settings;
    private final ReservedPort port = ReservedPort.reserve();
    private final ScratchDirectory directory = new ScratchDirectory();
    private final Path config = directory.path().resolve("redis.conf");
    private final SharedFactory factory = new SharedFactory();
    private @Nullable RedisRun run;
    private @Nullable AdminClient admin;
    private boolean closed;

    private RedisServer(ServerSettings settings) {
        this.settings = settings;
    }

    /** Starts a server with no password, and returns when it is ready. */
    public static RedisServer start() {
        return builder().start();
    }

    public static Builder builder() {
        return new Builder();
    }

    static RedisServer start(ServerSettings settings) {
        for (int attempt = 1; ; attempt++) {
            RedisServer server = new RedisServer(settings);
            try {
                server.configure(settings.configFile(server.directory.path(), server.port()));
                server.restart();
                return server;
            } catch (RuntimeException e) {
                server.close();
                // Another program can take the port between our check and Redis's bind.
                if (attempt == PORT_ATTEMPTS || !String.valueOf(e.getMessage()).contains("already in use")) {
                    throw e;
                }
            }
        }
    }

    public String host() {
        return ReservedPort.LOOPBACK;
    }

    public int port() {
        return port.number();
    }

    /**
     * Commands with full rights, on the configured database, to arrange and inspect state. Call this again after a
     * restart or a lost connection.
     */
    public RedisCommands<String, String> commands() {
        return admin().commands();
    }

    @Override
    public LettuceConnectionFactory connectionFactory() {
        return factory.of(this);
    }

    @Override
    public Map<String, String> properties() {
        return propertiesVia(port());
    }

    Map<String, String> propertiesVia(int port) {
        return settings.properties(
                Map.of(ConnectionProperties.HOST, host(), ConnectionProperties.PORT, Integer.toString(port)));
    }

    @Override
    public List<Integer> primaryPorts() {
        return List.of(port());
    }

    public synchronized boolean isRunning() {
        return run != null && run.isAlive();
    }

    /** Shuts down cleanly with SIGTERM, which saves the data. */
    public synchronized void stop() {
        disconnect();
        if (run != null && run.isAlive()) {
            run.stop();
        }
    }

    /** Crashes the server with SIGKILL. Writes since it started survive only with {@link Builder#appendOnly()}. */
    public synchronized void kill() {
        disconnect();
        if (run != null) {
            run.kill();
        }
    }

    /** Starts again on the same port with the saved data, after a {@link #stop()} if it is running. */
    public synchronized void restart() {
        checkState(!closed, "The server is closed");
        stop();
        boolean inDocker = settings.role() == Role.STANDALONE
                && !settings.tls()
                && RedisBinary.installed().isEmpty()
                && ContainerRun.isAvailable();
        run = inDocker
                ? ContainerRun.start(directory.path(), config, port())
                : RedisRun.Local.start(config, settings.role() == Role.SENTINEL);
    }

    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            factory.destroy();
            kill();
            directory.close();
            port.close();
        }
    }

    /** Adds to the configuration that the next start reads. */
    void configure(List<String> directives) {
        Unchecked.run(() -> Files.write(config, directives, StandardOpenOption.CREATE, StandardOpenOption.APPEND));
    }

    synchronized AdminClient admin() {
        checkState(!closed, "The server is closed");
        if (admin == null) {
            admin = new AdminClient(settings, port());
        }
        return admin;
    }

    private void disconnect() {
        if (admin != null) {
            admin.close();
            admin = null;
        }
    }

    /** Describes a server, or each data node of a Sentinel set or Cluster. */
    public static final class Builder {

        private final List<String> directives = new ArrayList<>();
        private @Nullable String password;
        private @Nullable User user;
        private int database;
        private boolean tls;

        private Builder() {}

        /** Adds a line of redis.conf, such as {@code config("maxmemory", "10mb")}. */
        public Builder config(String name, String value, String... moreValues) {
            directives.add(ServerSettings.directive(
                    name, Lists.asList(value, moreValues).toArray(String[]::new)));
            return this;
        }

        /** Logs every write, so that the data survives {@link RedisServer#kill()}. */
        public Builder appendOnly() {
            return config("appendonly", "yes");
        }

        /** Sets the default user's password. */
        public Builder password(String password) {
            this.password = password;
            return this;
        }

        /**
         * Adds the ACL user that clients connect as, with rules such as {@code "~*", "&*", "+@all", "-@admin"}. The
         * default user gets a password too, so that a client which forgets to log in is refused.
         */
        public Builder user(String name, String password, String... rules) {
            checkArgument(rules.length > 0, "The user %s needs ACL rules, such as \"~*\", \"+@all\"", name);
            user = new User(name, password);
            if (this.password == null) {
                this.password = UUID.randomUUID().toString();
            }
            return config(
                    "user", name, Lists.asList("on", ">" + password, rules).toArray(String[]::new));
        }

        /** Sets the database that clients select. */
        public Builder database(int database) {
            this.database = database;
            return this;
        }

        /** Accepts only TLS, with a self-signed certificate that the factory and the properties trust. */
        public Builder tls() {
            tls = true;
            return this;
        }

        public RedisServer start() {
            return RedisServer.start(settings());
        }

        ServerSettings settings() {
            return new ServerSettings(Role.STANDALONE, List.copyOf(directives), password, user, database, tls);
        }
    }
}
