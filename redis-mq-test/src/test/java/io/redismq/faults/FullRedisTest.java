package io.redismq.faults;

import static com.google.common.base.Preconditions.checkState;
import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redismq.MqConfigurationException;
import io.redismq.SendException;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FullRedisTest {

    @RegisterExtension
    final Bed bed = new Bed();

    private final Traffic traffic = new Traffic();

    @Test
    void overMaxmemorySendsFailClearlyAndConsumersDrain() {
        RedisServer redis = bed.use(RedisServer.start());
        RedisMq mq = bed.instance();
        traffic.send(mq, 300);

        redis.commands().configSet("maxmemory", "1");
        redis.commands().scriptFlush();

        assertThat(Traffic.failuresOfSending(mq, () -> {}))
                .allSatisfy(failure -> assertThat(failure).hasMessageContainingAll("refused", "maxmemory"))
                .allMatch(SendException::isRefused);
        traffic.listen(
                bed.instance(),
                settings -> settings.idempotencyKey("payload").rateLimit(100_000, Duration.ofSeconds(1)),
                message -> {
                    if (message.payload().endsWith("-7")) {
                        message.deadLetter("unwanted");
                    } else {
                        checkState(message.attempt() == 2);
                    }
                });
        traffic.awaitEachHandledOnce(List.of(redis));
        eventually(() -> assertThat(bed.deadLetters()).hasSize(3));
    }

    @Test
    void aServerThatMayEvictQueuesIsRefusedWithBothWaysOut() {
        bed.use(limited("allkeys-lru").start());
        RedisMq mq = bed.instance();

        assertThatThrownBy(() -> traffic.listen(mq))
                .isInstanceOf(MqConfigurationException.class)
                .hasMessageContainingAll("allkeys-lru", "noeviction", "redis-mq.allow-eviction");
        assertThat(Traffic.failuresOfSending(mq, () -> {}))
                .allSatisfy(failure -> assertThat(failure).hasMessageContaining("redis-mq.allow-eviction"))
                .allMatch(SendException::isRefused);
    }

    @Test
    void theRiskOfEvictionCanBeAccepted() {
        bed.use(limited("allkeys-lru").start());

        assertWorks(bed.instance(builder -> builder.allowEviction(true)));
    }

    @ParameterizedTest
    @CsvSource({"volatile-lru, 100mb", "noeviction, 100mb", "allkeys-lru, 0"})
    void aServerThatCannotEvictQueuesIsAccepted(String policy, String maxmemory) {
        bed.use(limited(policy).config("maxmemory", maxmemory).start());

        assertWorks(bed.instance());
    }

    @Test
    void aServerThatDeniesInfoIsTrusted() {
        bed.use(limited("allkeys-lru")
                .user("app", "secret", "~*", "&*", "+@all", "-info")
                .start());

        assertWorks(bed.instance());
    }

    private void assertWorks(RedisMq mq) {
        traffic.listen(mq);
        traffic.send(mq, 1);
        traffic.awaitHandled();
    }

    private static RedisServer.Builder limited(String policy) {
        return RedisServer.builder().config("maxmemory", "100mb").config("maxmemory-policy", policy);
    }
}
