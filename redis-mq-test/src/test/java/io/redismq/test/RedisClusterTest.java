package io.redismq.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.ValueOperations;

class RedisClusterTest {

    @Test
    void aSlotMovesOneKeyAtATime() {
        try (RedisCluster redis = RedisCluster.start(
                RedisServer.builder().user("app", "secret", "~*", "+@all").tls())) {
            ValueOperations<String, String> client = new StringRedisTemplate(redis.connectionFactory()).opsForValue();
            List<String> keys = List.of("{q}", "{q}:a", "{q}:b");
            keys.forEach(key -> client.set(key, "value"));
            RedisServer source = redis.primaryOf("q");
            List<Long> keysLeft = new ArrayList<>();

            redis.migrateSlot("q", moved -> keysLeft.add(source.commands().dbsize()));

            assertThat(keysLeft).containsExactly(2L, 1L, 0L);
            assertThat(redis.primaryOf("q").commands().dbsize()).isEqualTo(3);
            assertThat(keys).map(client::get).containsOnly("value");
            assertThat(redis.primaryPorts()).hasSize(3);
            assertThatIllegalStateException()
                    .isThrownBy(() -> redis.failOver("q"))
                    .withMessageContaining("no replicas");
        }
    }

    @Test
    void aShardSurvivesAPlannedFailoverAndThenACrash() {
        try (RedisCluster redis = RedisCluster.startWithReplicas()) {
            ValueOperations<String, String> client = new StringRedisTemplate(redis.connectionFactory()).opsForValue();
            RedisServer first = redis.primaryOf("count");
            RedisServer second = redis.replicaOf("count");
            client.increment("count");

            redis.failOver("count");

            assertThat(redis.primaryOf("count")).isSameAs(second);
            assertThat(client.increment("count")).isEqualTo(2);

            redis.awaitReplication("count");
            redis.killAndFailOver("count");

            assertThat(redis.primaryPorts()).hasSize(3).contains(first.port());
            assertThat(client.increment("count")).isEqualTo(3);
        }
    }
}
