package io.redismq.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.net.ConnectException;
import java.net.Socket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.core.StringRedisTemplate;

class RedisServerTest {

    @Test
    void keepsItsDataAndPortAcrossACleanRestart() {
        try (RedisServer redis = RedisServer.start()) {
            StringRedisTemplate client = new StringRedisTemplate(redis.connectionFactory());
            client.opsForValue().set("key", "value");

            redis.stop();
            assertThat(redis.isRunning()).isFalse();
            redis.restart();

            assertThat(client.opsForValue().get("key")).isEqualTo("value");
        }
    }

    @Test
    void anAppendOnlyServerKeepsItsDataAcrossAKill() {
        try (RedisServer redis = RedisServer.builder().appendOnly().start()) {
            redis.commands().set("key", "value");

            redis.kill();
            redis.restart();

            assertThat(redis.commands().get("key")).isEqualTo("value");
        }
    }

    @Test
    void clientsConnectAsTheAclUserOverTlsToTheChosenDatabase() {
        try (RedisServer redis = RedisServer.builder()
                .user("app", "se\"c\\ret", "~app:*", "+@all", "-@admin")
                .database(3)
                .tls()
                .start()) {
            StringRedisTemplate client = new StringRedisTemplate(redis.connectionFactory());

            client.opsForValue().set("app:key", "value");

            assertThat(redis.commands().info("keyspace")).contains("db3:keys=1");
            assertThat(redis.commands().configGet("port")).containsEntry("port", "0");
            assertThatThrownBy(() -> client.opsForValue().get("other")).hasStackTraceContaining("NOPERM");
        }
    }

    @Test
    void aBadSettingFailsTheStartWithRedisOwnWords() {
        assertThatIllegalStateException()
                .isThrownBy(RedisServer.builder().config("maxmemory-policy", "whim")::start)
                .withMessageContaining("maxmemory-policy");
    }

    @Test
    void closingEndsTheServerAndDeletesItsData() {
        RedisServer redis = RedisServer.start();
        Path directory = directoryOf(redis);

        redis.close();

        assertThat(directory).doesNotExist();
        assertNothingListensOn(redis.port());
    }

    @Test
    void nothingIsLeftWhenTheJvmThatStartedItIsKilled() {
        try (JavaProcess owner = JavaProcess.of(Owner.class).start()) {
            String[] started = owner.awaitLine("started|").split("\\|");

            owner.kill();

            await().untilAsserted(() -> assertThat(Path.of(started[2])).doesNotExist());
            await().untilAsserted(() -> assertNothingListensOn(Integer.parseInt(started[1])));
        }
    }

    private static void assertNothingListensOn(int port) {
        assertThatThrownBy(() -> new Socket("127.0.0.1", port).close()).isInstanceOf(ConnectException.class);
    }

    private static Path directoryOf(RedisServer redis) {
        return Path.of(redis.commands().configGet("dir").get("dir"));
    }

    static final class Owner {
        public static void main(String[] args) throws InterruptedException {
            RedisServer redis = RedisServer.start();
            System.out.println("started|" + redis.port() + "|" + directoryOf(redis));
            Thread.currentThread().join();
        }
    }
}
