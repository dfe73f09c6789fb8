package io.redismq.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.core.StringRedisTemplate;

class FaultProxyTest {

    @AutoClose
    private final RedisServer redis = RedisServer.start();

    @AutoClose
    private final FaultProxy proxy = FaultProxy.to(redis);

    @Test
    void forwardsValuesLargerThanItsBuffers() {
        StringRedisTemplate client = new StringRedisTemplate(proxy.connectionFactory());
        String value = "0123456789".repeat(300_000);

        client.opsForValue().set("key", value);

        assertThat(client.opsForValue().get("key")).isEqualTo(value);
        assertThat(proxy.connectionCount()).isOne();
    }

    @Test
    void cuttingResetsOpenConnectionsOnly() throws IOException {
        try (Client client = established()) {
            proxy.cut();

            assertThatThrownBy(client::reply).isInstanceOf(SocketException.class);
            established().close();
        }
    }

    @Test
    void refusesUntilHealed() throws IOException {
        proxy.refuse();
        assertThatThrownBy(this::established).isInstanceOf(SocketException.class);

        proxy.heal();
        established().close();
    }

    @Test
    void aStallHoldsTrafficOfOpenConnectionsUntilHealed() throws IOException {
        try (Client client = established()) {
            proxy.stallExisting();
            client.send("INCR n");

            client.assertSilence();
            assertThat(redis.commands().get("n")).isNull();
            established().close();

            proxy.heal();
            assertThat(client.reply()).isEqualTo(":1");
        }
    }

    @Test
    void aFullStallHoldsNewConnectionsToo() throws IOException {
        proxy.stallAll();
        try (Client client = new Client(proxy.port())) {
            client.send("PING");
            client.assertSilence();

            proxy.heal();
            assertThat(client.reply()).isEqualTo("+PONG");
        }
    }

    @Test
    void aRequestTakesEffectThoughItsReplyIsSwallowed() throws IOException {
        try (Client client = established()) {
            proxy.swallowReplies();
            client.send("INCR n");

            await().until(() -> "1".equals(redis.commands().get("n")));
            client.assertSilence();

            proxy.heal();
            assertThatThrownBy(client::reply).isInstanceOf(SocketException.class);
        }
    }

    @Test
    void delayedRepliesWaitSideBySide() throws IOException {
        try (Client client = established()) {
            proxy.delay(Duration.ofSeconds(1));
            long start = System.nanoTime();
            for (int n = 1; n <= 100; n++) {
                client.send("INCR n");
                String count = Integer.toString(n);
                Poll.until(
                        "each reply is a chunk of its own",
                        () -> count.equals(redis.commands().get("n")));
            }

            assertThat(client.reply()).isEqualTo(":1");
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(1));
            for (int n = 2; n <= 100; n++) {
                assertThat(client.reply()).isEqualTo(":" + n);
            }
            // One after another, they would take 100 s.
            assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(50));
        }
    }

    private Client established() throws IOException {
        Client client = new Client(proxy.port());
        client.send("PING");
        assertThat(client.reply()).isEqualTo("+PONG");
        return client;
    }

    /** A bare socket, because a real client would hide the faults by reconnecting. */
    private static final class Client implements AutoCloseable {

        private final Socket socket;
        private final BufferedReader replies;

        Client(int port) throws IOException {
            socket = new Socket("127.0.0.1", port);
            socket.setTcpNoDelay(true);
            replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        }

        void send(String command) throws IOException {
            socket.getOutputStream().write((command + "\r\n").getBytes(UTF_8));
        }

        String reply() throws IOException {
            socket.setSoTimeout(30_000);
            return replies.readLine();
        }

        void assertSilence() throws IOException {
            socket.setSoTimeout(300);
            assertThatThrownBy(replies::readLine).isInstanceOf(SocketTimeoutException.class);
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
