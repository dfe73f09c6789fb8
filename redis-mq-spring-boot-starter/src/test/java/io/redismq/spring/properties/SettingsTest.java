package io.redismq.spring.properties;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redismq.DestinationSettings;
import io.redismq.ListenerSettings;
import io.redismq.ListenerSettings.RateLimit;
import io.redismq.ListenerSettingsBuilder;
import io.redismq.MqConfigurationException;
import io.redismq.PopFrom;
import io.redismq.RetrySettings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {

    @Test
    void everyPropertyOfAListenerReachesItsSetting() {
        var configured = Configured.by("""
                redisMq:
                  listeners:
                    batch:
                      streams: [alarms, 'iot:telemetry']
                      weights: 5, 1
                      group: storage
                      start-from: 1700000000000-0
                      consumer-name: one
                      foreign-claim-after: 1s
                      payload-field: body
                      concurrency: 32
                      lease: 2s
                      handler-timeout: 3s
                      ordered: true
                      message-key: payload.device
                      rate-limit: 10/5s
                      auto-startup: false
                      retry: {max-retries: unlimited, delay: 4s, multiplier: 1.5, max-delay: 5s, max-age: 6s,
                        no-retry-on: java.io.IOException}
                      batch: {max-size: 500, max-wait: 7ms}
                      idempotency: {key: id, retention: 8s, scope: shop, store: jdbc}
                    jobs: {lists: 'a, b', pop-from: right, ack: manual}
                    cache: {stream: changes, broadcast: true}
                    timeouts: {tasks: 1001}
                """);

        assertThat(configured.listener("batch"))
                .isEqualTo(builder("batch").stream("alarms", "iot:telemetry")
                        .weights(List.of(5, 1))
                        .group("storage")
                        .startFrom("1700000000000-0")
                        .consumerName("one")
                        .foreignClaimAfter(ofSeconds(1))
                        .payloadField("body")
                        .concurrency(32)
                        .lease(ofSeconds(2))
                        .handlerTimeout(ofSeconds(3))
                        .ordered(true)
                        .messageKey("payload.device")
                        .rateLimit(10, ofSeconds(5))
                        .autoStartup(false)
                        .maxRetries(RetrySettings.UNLIMITED)
                        .retryDelay(ofSeconds(4))
                        .retryMultiplier(1.5)
                        .retryMaxDelay(ofSeconds(5))
                        .retryMaxAge(ofSeconds(6))
                        .noRetryOn(List.of(IOException.class))
                        .batchMaxSize(500)
                        .batchMaxWait(ofMillis(7))
                        .idempotencyKey("id")
                        .idempotencyRetention(ofSeconds(8))
                        .idempotencyScope("shop")
                        .idempotencyStore(ListenerSettings.Store.JDBC)
                        .build());
        assertThat(configured.listener("jobs"))
                .isEqualTo(builder("jobs")
                        .list("a", "b")
                        .popFrom(PopFrom.RIGHT)
                        .ack(ListenerSettings.Ack.MANUAL)
                        .build());
        assertThat(configured.listener("cache"))
                .isEqualTo(builder("cache").stream("changes").broadcast(true).build());
        assertThat(configured.listener("timeouts"))
                .isEqualTo(builder("timeouts").tasks("1001").build());
    }

    @Test
    void everyPropertyOfADestinationReachesItsSetting() {
        var configured = Configured.by("""
                redisMq.destinations:
                  orderEvents: {stream: 'shop:orders', max-length: 5, max-age: 1s, groups: [a, b], partitions: 3}
                  audit: {stream: audit, delete-on-ack: true}
                  jobs: {list: jobs, pop-from: right, capacity: 9, overflow: drop-oldest, trace: true}
                """, Map.of("REDISMQ_DESTINATIONS_ORDEREVENTS_DEDUPWINDOW", "2s"));

        assertThat(DestinationProperties.settingsOf(configured.properties().destinations()))
                .containsExactlyInAnyOrder(
                        DestinationSettings.stream("shop:orders")
                                .maxLength(5)
                                .maxAge(ofSeconds(1))
                                .groups(List.of("a", "b"))
                                .partitions(3)
                                .dedupWindow(ofSeconds(2))
                                .build(),
                        DestinationSettings.stream("audit").deleteOnAck(true).build(),
                        DestinationSettings.list("jobs")
                                .popFrom(PopFrom.RIGHT)
                                .capacity(9)
                                .overflow(DestinationSettings.Overflow.DROP_OLDEST)
                                .trace(true)
                                .build());
    }

    @Test
    void aListenersOwnPropertyBeatsItsAnnotationWhichBeatsTheDefault() {
        var configured = Configured.by("""
                redis-mq:
                  defaults: {concurrency: 1, group: default, lease: 9s, idempotency.key: id}
                  listeners.a: {concurrency: 3, streams: 'x, y', idempotency.key: ''}
                """);

        assertThat(configured.listener("a", Map.of("stream", "s", "concurrency", "2", "group", "annotation")))
                .isEqualTo(builder("a").stream("x", "y")
                        .concurrency(3)
                        .group("annotation")
                        .lease(ofSeconds(9))
                        .build());
    }

    @Test
    void aDefaultAppliesOnlyWhereItCan() {
        var configured = Configured.by("""
                redisMq.defaults: {group: g, start-from: latest, pop-from: right, ordered: true, batch.max-size: 5}
                """);

        assertThat(configured.listener("a", Map.of("list", "k")))
                .isEqualTo(builder("a")
                        .list("k")
                        .popFrom(PopFrom.RIGHT)
                        .ordered(true)
                        .build());
        assertThat(configured.listener("a", Map.of("stream", "k")))
                .isEqualTo(builder("a").stream("k")
                        .group("g")
                        .startFrom("latest")
                        .ordered(true)
                        .build());
        assertThat(configured.listener("batch", Map.of("tasks", "k")))
                .isEqualTo(builder("batch").tasks("k").batchMaxSize(5).build());
        assertThat(configured
                        .listener("a", Map.of("stream", "k", "broadcast", "true"))
                        .sources()
                        .get(0)
                        .group())
                .isNull();
    }

    @Test
    void theEnvironmentOverridesAFileHoweverEachSpellsTheId() {
        var configured = Configured.by(
                "redisMq.listeners.order_events: {list: 'orders ', concurrency: 1, retry: }",
                Map.of(
                        "REDISMQ_LISTENERS_ORDEREVENTS_CONCURRENCY", "2",
                        "REDISMQ_LISTENERS_OTHER_LISTS_0", "first",
                        "REDISMQ_DEFAULTS_RETRY_MAXRETRIES", "5",
                        "REDIS_MQ_SEND_MIN_REPLICAS", "1"));

        assertThat(configured.listener("orderEvents"))
                .isEqualTo(builder("orderEvents")
                        .list("orders")
                        .concurrency(2)
                        .maxRetries(5)
                        .build());
        assertThat(configured.listener("other"))
                .isEqualTo(builder("other").list("first").maxRetries(5).build());
        assertThat(configured.properties().send().minReplicas()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {list: a, stream: b}                           | more than one source: list [a] and stream [b]
            {list: a, lists: [b, c]}                       | more than one source: list [a] and list [b, c]
            {list: ""}                                     | has no source
            {list: a, start-from: latest}                  | sets start-from but reads no stream
            {list: a, group: g}                            | has a group but reads no stream
            {list: a, batch.max-size: 5}                   | sets batch.max-size but takes one message at a time
            {list: a, rate-limit: 50}                      | such as 50/s
            {list: a, retry.max-retries: -1}               | or to unlimited
            {list: a, retry.no-retry-on: java.lang.String} | List only exception types
            """)
    void settingsThatCannotWorkAreRefused(String yaml, String explanation) {
        assertThatThrownBy(() -> Configured.by("redisMq.listeners.x: " + yaml).listener("x"))
                .isInstanceOf(MqConfigurationException.class)
                .hasMessageContainingAll("Listener 'x'", explanation);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {a: {capacity: 1}}                             | names no key
            {a: {list: k, stream: k}}                      | both a list and a stream
            {a: {list: k}, b: {list: k, capacity: 1}}      | both describe list 'k'
            """)
    void aDestinationIsOneKeyDescribedOnce(String yaml, String explanation) {
        var destinations =
                Configured.by("redisMq.destinations: " + yaml).properties().destinations();

        assertThatThrownBy(() -> DestinationProperties.settingsOf(destinations)).hasMessageContaining(explanation);
    }

    @ParameterizedTest
    @CsvSource({"50/s, 50, PT1S", "3000/m, 3000, PT1M", "1/100ms, 1, PT0.1S", "5 / Minute, 5, PT1M", "9/2 days, 9, P2D"
    })
    void aRateIsACountPerPeriod(String text, int permits, Duration period) {
        assertThat(Values.rateLimit("x", text)).isEqualTo(new RateLimit(permits, period));
    }

    @Test
    void statisticsAreOffOrHaveAnInterval() {
        assertThat(Values.statisticsInterval(Configured.by("redisMq.statistics-interval: off")
                        .properties()
                        .statisticsInterval()))
                .isZero();
        assertThat(Values.statisticsInterval("30s")).isEqualTo(ofSeconds(30));
        assertThatThrownBy(() -> Values.statisticsInterval("30")).hasMessageContaining("with a unit");
    }

    private static ListenerSettingsBuilder builder(String id) {
        return ListenerSettings.builder(id);
    }
}
