package io.redismq.test;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;

/** The servers of a Sentinel set or Cluster, which end together. */
final class ServerGroup implements AutoCloseable {

    private final List<RedisServer> servers = new CopyOnWriteArrayList<>();

    /** Forms a deployment, leaving nothing running if that fails. */
    static <T> T form(Function<ServerGroup, T> formation) {
        ServerGroup group = new ServerGroup();
        try {
            return formation.apply(group);
        } catch (RuntimeException e) {
            group.close();
            throw e;
        }
    }

    static boolean isPrimary(RedisServer server) {
        return server.isRunning() && server.commands().info("replication").contains("role:master");
    }

    /** Waits until the replica has every write that the primary has taken so far. */
    static void awaitReplication(RedisServer replica, RedisServer primary) {
        long written = offset(primary, "master_repl_offset");
        Poll.until(
                "the replica on port " + replica.port() + " has caught up",
                () -> replica.commands().info("replication").contains("master_link_status:up")
                        && primary.commands().info("replication").contains(replica.port() + ",state=online")
                        && offset(replica, "slave_repl_offset") >= written);
    }

    private static long offset(RedisServer server, String field) {
        return server.commands()
                .info("replication")
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .mapToLong(line -> Long.parseLong(line.substring(field.length() + 1)))
                .sum();
    }

    List<RedisServer> start(int count, ServerSettings settings) {
        return Stream.generate(() -> start(settings)).limit(count).toList();
    }

    RedisServer start(ServerSettings settings) {
        RedisServer server = RedisServer.start(settings);
        servers.add(server);
        return server;
    }

    @Override
    public void close() {
        servers.forEach(RedisServer::close);
    }
}
