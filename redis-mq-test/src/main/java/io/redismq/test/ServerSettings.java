package io.redismq.test;

import com.google.common.collect.ImmutableList;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How a server is configured, and what a client needs to know to be let in. */
record ServerSettings(
        Role role,
        List<String> directives,
        @Nullable String password,
        @Nullable User user,
        int database,
        boolean tls) {

    enum Role {
        STANDALONE,
        MEMBER,
        SENTINEL
    }

    record User(String name, String password) {}

    /** One line of a configuration file. */
    static String directive(String name, String... values) {
        return Arrays.stream(values)
                .map(value -> value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n"))
                .collect(Collectors.joining("\" \"", name + " \"", "\""));
    }

    /** The settings of a data node in a Sentinel set or Cluster. The user's own directives come last, and so win. */
    ServerSettings member(String... topology) {
        ImmutableList.Builder<String> all = ImmutableList.<String>builder()
                .add("appendonly yes", "repl-diskless-sync-delay 0")
                .add(topology);
        if (password != null) {
            all.add(directive("masterauth", password));
        }
        return new ServerSettings(Role.MEMBER, all.addAll(directives).build(), password, user, database, tls);
    }

    ServerSettings sentinel(List<String> monitoring) {
        return new ServerSettings(Role.SENTINEL, monitoring, null, null, 0, tls);
    }

    List<String> configFile(Path directory, int port) {
        ImmutableList.Builder<String> lines = ImmutableList.builder();
        if (role != Role.SENTINEL) {
            // A save point makes SIGTERM write a snapshot; this one never falls due by itself.
            lines.add("save 999999999 1");
            // What Redis has written survives kill -9 without a sync, and syncs are slow.
            lines.add("appendfsync no");
        }
        if (password != null) {
            lines.add(directive("requirepass", password));
        }
        lines.addAll(directives);
        // Readiness is read from the log.
        lines.add("loglevel notice", "logfile \"\"");
        lines.add("bind " + ReservedPort.LOOPBACK, directive("dir", directory.toString()));
        if (!tls) {
            return lines.add("port " + port).build();
        }
        LoopbackCertificate files = LoopbackCertificate.shared();
        return lines.add("port 0", "tls-port " + port, "tls-auth-clients no", "tls-replication yes", "tls-cluster yes")
                .add(directive("tls-cert-file", files.certificate().toString()))
                .add(directive("tls-ca-cert-file", files.certificate().toString()))
                .add(directive("tls-key-file", files.key().toString()))
                .build();
    }

    /** The given address properties, with those for login, database and TLS. */
    Map<String, String> properties(Map<String, String> address) {
        Map<String, String> properties = new LinkedHashMap<>(address);
        if (user != null) {
            properties.put(ConnectionProperties.USERNAME, user.name());
            properties.put(ConnectionProperties.PASSWORD, user.password());
        } else if (password != null) {
            properties.put(ConnectionProperties.PASSWORD, password);
        }
        if (database != 0) {
            properties.put(ConnectionProperties.DATABASE, Integer.toString(database));
        }
        if (tls) {
            properties.put(ConnectionProperties.SSL_BUNDLE, ConnectionProperties.SSL_BUNDLE_NAME);
            properties.put(
                    ConnectionProperties.CERTIFICATE,
                    LoopbackCertificate.shared().certificate().toUri().toString());
        }
        return Map.copyOf(properties);
    }
}
