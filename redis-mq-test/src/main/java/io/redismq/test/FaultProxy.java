package io.redismq.test;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * A loopback TCP proxy in front of a {@link RedisServer} that breaks the network on request. Clients that use its
 * {@link #connectionFactory()} or {@link #properties()} suffer the faults; the server's own clients do not.
 */
public final class FaultProxy implements RedisDeployment {

    private enum Admission {
        OPEN,
        STALLED,
        REFUSED
    }

    private final RedisServer server;
    private final ReservedPort port = ReservedPort.reserve();
    private final ServerSocket listener =
            Unchecked.get(() -> new ServerSocket(port.number(), 512, InetAddress.getByName(ReservedPort.LOOPBACK)));
    private final Set<ProxiedConnection> connections = ConcurrentHashMap.newKeySet();
    private final SharedFactory factory = new SharedFactory();
    private Admission admission = Admission.OPEN;
    private volatile long delayNanos;

    private FaultProxy(RedisServer server) {
        this.server = server;
    }

    /** Starts a proxy that forwards faithfully until told otherwise. */
    public static FaultProxy to(RedisServer server) {
        FaultProxy proxy = new FaultProxy(server);
        ProxiedConnection.THREADS.newThread(proxy::acceptUntilClosed).start();
        return proxy;
    }

    public int port() {
        return port.number();
    }

    /** How many client connections are open. */
    public int connectionCount() {
        return connections.size();
    }

    /** Resets every open connection, losing what is in transit. Clients may connect again. */
    public synchronized void cut() {
        connections.forEach(ProxiedConnection::cut);
    }

    /** Resets every open connection, and each new one until {@link #heal()}. */
    public synchronized void refuse() {
        admission = Admission.REFUSED;
        cut();
    }

    /** Silently holds all traffic of the open connections until {@link #heal()}. New connections work. */
    public synchronized void stallExisting() {
        connections.forEach(ProxiedConnection::stall);
    }

    /** Silently holds all traffic of open and new connections until {@link #heal()}. */
    public synchronized void stallAll() {
        admission = Admission.STALLED;
        stallExisting();
    }

    /** Discards replies on the open connections, while their requests still reach Redis. New connections work. */
    public synchronized void swallowReplies() {
        connections.forEach(ProxiedConnection::swallowReplies);
    }

    /** Lengthens every round trip by this much, without limiting throughput. Zero switches it off. */
    public void delay(Duration delay) {
        checkArgument(!delay.isNegative(), "The delay is negative: %s", delay);
        delayNanos = delay.toNanos();
    }

    /**
     * Ends every fault but the delay. Held traffic is delivered. Connections that lost replies are cut, since their
     * clients would match later replies to the wrong requests.
     */
    public synchronized void heal() {
        admission = Admission.OPEN;
        connections.forEach(ProxiedConnection::heal);
    }

    @Override
    public LettuceConnectionFactory connectionFactory() {
        return factory.of(this);
    }

    @Override
    public Map<String, String> properties() {
        return server.propertiesVia(port());
    }

    @Override
    public List<Integer> primaryPorts() {
        return List.of(port());
    }

    /** Closes the proxy and its connections. The server keeps running. */
    @Override
    public void close() {
        factory.destroy();
        Unchecked.run(listener::close);
        refuse();
        port.close();
    }

    private void acceptUntilClosed() {
        while (!listener.isClosed()) {
            try {
                admit(listener.accept());
            } catch (IOException closedOrAborted) {
                // The loop's condition tells which.
            }
        }
    }

    private synchronized void admit(Socket client) {
        ProxiedConnection connection = new ProxiedConnection(client, () -> delayNanos, connections::remove);
        if (admission == Admission.REFUSED) {
            connection.cut();
            return;
        }
        if (admission == Admission.STALLED) {
            connection.stall();
        }
        connections.add(connection);
        connection.forwardTo(server.port());
    }
}
