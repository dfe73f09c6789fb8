package io.redismq.test;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.ValueOperations;

class RedisSentinelSetTest {

    @Test
    void clientsFollowThePrimaryThroughAPlannedFailoverAndThenACrash() {
        try (RedisSentinelSet redis = RedisSentinelSet.start(
                RedisServer.builder().password("secret").database(2).tls())) {
            ValueOperations<String, String> client = new StringRedisTemplate(redis.connectionFactory()).opsForValue();
            RedisServer first = redis.primary();
            RedisServer second = redis.replica();
            client.increment("count");

            redis.failOver();

            assertThat(redis.primaryPorts()).containsExactly(second.port());
            assertThat(client.increment("count")).isEqualTo(2);

            redis.awaitReplication();
            redis.killAndFailOver();

            assertThat(redis.primaryPorts()).containsExactly(first.port());
            assertThat(client.increment("count")).isEqualTo(3);
            redis.awaitReplication();
            assertThat(second.commands().get("count")).isEqualTo("3");
        }
    }
}
