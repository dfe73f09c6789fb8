package io.redismq.spring.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redismq.MqConfigurationException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PropertyCheckTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            shutdownTimout: 1s                 | Did you mean redis-mq.shutdown-timeout?
            listener.a.list: k                 | Did you mean redis-mq.listeners.a.list?
            listeners.a.retry.max-retrys: 1    | Did you mean redis-mq.listeners.a.retry.max-retries?
            listeners.a.max-retries: 1         | Did you mean redis-mq.listeners.a.retry.max-retries?
            listeners.a.list: [k, l]           | Did you mean redis-mq.listeners.a.lists?
            listeners.a.b.list: k              | Did you mean redis-mq.listeners.a-b.list?
            concurrency: 1                     | Did you mean redis-mq.defaults.concurrency or redis-mq.listeners.<name>.concurrency?
            destinations.a.colour: red         | use one of: list, stream, pop-from
            defaults.retry.attempts: 1         | use one of: max-retries, delay
            listeners.a.list: '"k"'            | Remove them
            listeners.a.retry: 3               | Set these under it: max-retries, delay
            listeners.a.handler-timeout: 30    | Write 30s, 30ms or 30m
            """)
    void aMistakeInAFileIsReportedWithItsLineAndItsFix(String line, String fix) {
        assertThatThrownBy(() -> Configured.by("redisMq:\n  " + line))
                .isInstanceOf(MqConfigurationException.class)
                .hasMessageContainingAll(" - 2:", fix);
    }

    @ParameterizedTest
    @CsvSource({
        "REDISMQ_ENABLE, REDISMQ_ENABLED",
        "REDISMQ_SHUTDOWN_TIMEOUT, REDISMQ_SHUTDOWNTIMEOUT",
        "REDISMQ_LISTENERS_A_RETRY_MAX_RETRIES, REDISMQ_LISTENERS_A_RETRY_MAXRETRIES",
        "REDISMQ_LISTENERS_ORDER_EVENTS_CONCURRENCY, REDISMQ_LISTENERS_ORDEREVENTS_CONCURRENCY",
        "REDIS_MQ_LISTENERS_A_CONCURRENCY, REDISMQ_LISTENERS_A_CONCURRENCY"
    })
    void aVariableThatSpringBootWouldIgnoreIsReportedWithTheOneItReads(String written, String meant) {
        assertThatThrownBy(() -> Configured.by("", Map.of(written, "1")))
                .hasMessageContainingAll(written, "Did you mean " + meant + "?");
    }

    @Test
    void variablesThatKubernetesSetsForAServiceOfOurNameAreLeftAlone() {
        var configured = Configured.by(
                "redisMq.defaults.retry.delay: 0",
                Map.of("REDISMQ_SERVICE_HOST", "h", "REDIS_MQ_PORT", "p", "REDISMQ_PORT_6379_TCP_ADDR", "a"));

        assertThat(configured.properties().defaults().retry().delay()).isZero();
    }

    @Test
    void everyMistakeIsReportedAtOnce() {
        assertThatThrownBy(() -> Configured.by("redisMq: {enable: true, send.timout: 1s}"))
                .hasMessageContainingAll("redis-mq.enabled?", "redis-mq.send.timeout?");
    }
}
