package io.redismq.spring;

import static io.opentelemetry.api.common.AttributeKey.stringKey;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SpanProcessor;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.redismq.ListenerSettings;
import io.redismq.ListenerSettingsBuilder;
import io.redismq.MqListener;
import io.redismq.MqMessage;
import io.redismq.RedisMqTemplate;
import io.redismq.SendException;
import io.redismq.SendOptions;
import io.redismq.setup.RedisMq;
import io.redismq.test.RedisMqTester;
import io.redismq.test.spring.AutoConfigureRedisMq;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.redis.core.RedisCallback;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.TestPropertySource;
import org.springframework.transaction.support.TransactionTemplate;

@SpringBootTest(
        classes = TracingTest.Application.class,
        webEnvironment = WebEnvironment.NONE,
        properties = {
            "management.tracing.sampling.probability=1",
            "redis-mq.destinations.traced.list=traced",
            "redis-mq.destinations.traced.trace=true"
        })
@AutoConfigureRedisMq
@DirtiesContext
class TracingTest {

    private static final InMemorySpanExporter EXPORTED = InMemorySpanExporter.create();
    private static final Duration HOUR = Duration.ofHours(1);

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Application {
        @Bean
        SpanProcessor inMemory() {
            return SimpleSpanProcessor.create(EXPORTED);
        }
    }

    @Autowired
    RedisMq mq;

    @Autowired
    RedisMqTemplate template;

    @Autowired
    RedisMqTester tester;

    @Autowired
    ObservationRegistry observations;

    @Autowired
    MeterRegistry meters;

    @Autowired
    StringRedisTemplate redis;

    @Autowired
    TransactionTemplate transactions;

    private final Queue<String> tracesInHandler = new ConcurrentLinkedQueue<>();

    @AfterEach
    void forget() {
        mq.listeners().unregister("worker");
        EXPORTED.reset();
    }

    @Test
    void theHandlerRunsInItsSendersTraceUnderTheMessagingConventions() {
        listen(worker().stream("orders").group("billing"), message -> {});

        String trace = inRequest(() -> template.stream("orders").send("order"));

        SpanData send = awaitSpans("send orders", 1).get(0);
        SpanData process = awaitSpans("process orders", 1).get(0);
        assertThat(send.getParentSpanId()).isEqualTo(spanIn(trace, "request").getSpanId());
        assertThat(send.getKind()).isEqualTo(SpanKind.PRODUCER);
        assertThat(attribute(send, "messaging.operation.type")).isEqualTo("send");
        assertThat(process.getParentSpanId()).isEqualTo(send.getSpanId());
        assertThat(process.getKind()).isEqualTo(SpanKind.CONSUMER);
        assertThat(process.getAttributes().asMap())
                .containsEntry(stringKey("messaging.system"), "redis")
                .containsEntry(stringKey("messaging.operation.type"), "process")
                .containsEntry(stringKey("messaging.destination.name"), "orders")
                .containsEntry(stringKey("messaging.consumer.group.name"), "billing")
                .containsEntry(stringKey("messaging.message.id"), attribute(send, "messaging.message.id"))
                .containsEntry(stringKey("redismq.outcome"), "completed");
        assertThat(tracesInHandler).containsExactly(trace);
        assertThat(EXPORTED.getFinishedSpanItems())
                .extracting(SpanData::getName)
                .noneMatch(name -> name.startsWith("eval"));
    }

    @Test
    void aDelayAndEveryRetryStayInTheTrace() {
        listen(worker().list("jobs").maxRetries(1), message -> {
            throw new IllegalStateException("no");
        });

        String trace = inRequest(() -> template.list("jobs")
                .send("job", SendOptions.builder().delay(HOUR).build()));
        tester.runAllNow();
        tester.exhaustRetries();

        List<SpanData> runs = awaitSpans("process jobs", 2);
        assertThat(runs).extracting(SpanData::getTraceId).containsOnly(trace);
        assertThat(runs).extracting(run -> run.getStatus().getStatusCode()).containsOnly(StatusCode.ERROR);
        assertThat(runs)
                .extracting(run -> attribute(run, "error.type"))
                .containsOnly("java.lang.IllegalStateException");
        assertThat(runs)
                .extracting(run -> attribute(run, "redismq.attempt") + " " + attribute(run, "redismq.outcome"))
                .containsExactlyInAnyOrder("1 retried", "2 dead");
    }

    @Test
    void aTaskRunsInTheTraceThatScheduledIt() {
        listen(worker().tasks("timeouts"), message -> {});

        String trace = inRequest(() -> template.tasks("timeouts").schedule("7", "order", HOUR));
        tester.runTaskNow("timeouts", "7");

        assertThat(awaitSpans("schedule timeouts", 1).get(0).getTraceId()).isEqualTo(trace);
        assertThat(tracesInHandler).containsExactly(trace);
    }

    @Test
    void aSendThatWaitsForACommitKeepsItsCallersTrace() {
        listen(worker().list("traced"), message -> {});
        SendOptions afterCommit = SendOptions.builder().afterCommit(true).build();

        String trace = transactions.execute(
                status -> inRequest(() -> template.list("traced").send("job", afterCommit)));

        assertThat(awaitSpans("process traced", 1).get(0).getTraceId()).isEqualTo(trace);
        assertThat(attribute(spanIn(trace, "send traced"), "redismq.outcome")).isEqualTo("deferred");
    }

    @Test
    void aPlainElementStaysPlainUnlessItsDestinationAsksForTraces() {
        inRequest(() -> template.list("plain").send("job"));
        inRequest(() -> template.list("traced").send("job"));

        assertThat(redis.opsForList().index("plain", 0)).isEqualTo("job");
        assertThat(redis.opsForList().index("traced", 0)).contains("traceparent");
    }

    @Test
    void anotherProgramsTraceIsContinuedAndItsGarbageIsHarmless() {
        String trace = "4bf92f3577b34da6a3ce929d0e0e4736";
        listen(worker().stream("events").group("all").concurrency(1), message -> {});

        redis.opsForStream()
                .add("events", Map.of("mq:payload", "a", "traceparent", "00-" + trace + "-00f067aa0ba902b7-01"));
        redis.opsForStream().add("events", Map.of("mq:payload", "b", "traceparent", "nonsense"));

        tester.assertNoFailures();
        assertThat(tracesInHandler).hasSize(2).doesNotHaveDuplicates().startsWith(trace);
    }

    @Test
    void aBrokenEnvelopeIsADeadLetterWithASpan() {
        listen(worker().list("jobs"), message -> {});
        byte[] broken = "?redis-mq\1rubbish".getBytes(UTF_8);
        broken[0] = (byte) 0xff;

        redis.execute((RedisCallback<?>) raw -> raw.listCommands().rPush("jobs".getBytes(UTF_8), broken));

        assertThat(tester.deadLetters())
                .singleElement()
                .matches(letter -> letter.cause().contains("envelope"));
        assertThat(attribute(awaitSpans("process jobs", 1).get(0), "redismq.outcome"))
                .isEqualTo("dead");
    }

    @Test
    void aSpanEndsWithAStageOrAManualAckAndNotWithTheReturn() {
        var stage = new CompletableFuture<Void>();
        var acknowledged = new CompletableFuture<MqMessage<String>>();
        listen(worker().list("jobs").ack(ListenerSettings.Ack.MANUAL).concurrency(2), message -> {
            if (message.payload().equals("staged")) {
                message.settleWhen(stage);
            } else {
                acknowledged.complete(message);
            }
        });
        template.list("jobs").sendAll(List.of("staged", "manual"));
        StarterTest.eventually(() -> assertThat(acknowledged).isDone());
        assertThat(spans("process jobs")).isEmpty();

        acknowledged.join().ack();
        assertThat(attribute(awaitSpans("process jobs", 1).get(0), "redismq.outcome"))
                .isEqualTo("completed");
        stage.completeExceptionally(new ArithmeticException());
        assertThat(attribute(awaitSpans("process jobs", 2).get(1), "error.type"))
                .endsWith("ArithmeticException");
    }

    @Test
    void aMessageThatIsNeverAcknowledgedEndsItsSpanWithTheTimeout() {
        listen(
                worker().list("jobs").ack(ListenerSettings.Ack.MANUAL).handlerTimeout(Duration.ofMillis(100)),
                forgotten -> {});

        template.list("jobs").send("job");

        SpanData run = awaitSpans("process jobs", 1).get(0);
        assertThat(attribute(run, "error.type")).endsWith("TimeoutException");
        assertThat(attribute(run, "redismq.outcome")).isEqualTo("retried");
    }

    @Test
    void aBatchLinksToASpanInEachSendersTraceAndIsSplitAroundABadMember() {
        List<String> traces = Stream.of("good", "bad")
                .map(payload -> inRequest(() -> template.list("traced").send(payload)))
                .toList();

        mq.listeners().registerBatch(worker().list("traced").maxRetries(0).build(), String.class, batch -> {
            if (batch.payloads().contains("bad")) {
                throw new IllegalStateException("no");
            }
        });

        List<SpanData> spans = awaitSpans("process traced", 5);
        assertThat(spans)
                .filteredOn(span -> !traces.contains(span.getTraceId()))
                .singleElement()
                .satisfies(batch -> {
                    assertThat(batch.getKind()).isEqualTo(SpanKind.CONSUMER);
                    assertThat(attribute(batch, "messaging.batch.message_count"))
                            .isEqualTo("2");
                    assertThat(batch.getLinks())
                            .extracting(link -> link.getSpanContext().getTraceId())
                            .containsExactlyInAnyOrderElementsOf(traces);
                });
        assertThat(outcomesIn(spans, traces.get(0))).containsExactlyInAnyOrder("split", "completed");
        assertThat(outcomesIn(spans, traces.get(1))).containsExactlyInAnyOrder("split", "dead");
    }

    @Test
    void aRefusedSendIsAnErrorSpan() {
        redis.opsForValue().set("taken", "not a list");

        assertThatThrownBy(() -> template.list("taken").send("job")).isInstanceOf(SendException.class);

        SpanData send = awaitSpans("send taken", 1).get(0);
        assertThat(send.getStatus().getStatusCode()).isEqualTo(StatusCode.ERROR);
        assertThat(attribute(send, "redismq.outcome")).isEqualTo("refused");
    }

    @Test
    void anUnregisteredListenerTakesItsObservationTimersWithIt() {
        listen(worker().list("jobs"), message -> {});
        template.list("jobs").send("job");
        StarterTest.eventually(
                () -> assertThat(meters.find("redismq.process").timers()).isNotEmpty());

        mq.listeners().unregister("worker");

        assertThat(meters.getMeters())
                .noneMatch(meter -> meter.getId().getName().startsWith("redismq.process"));
    }

    @Nested
    @TestPropertySource(properties = "redis-mq.outbox.enabled=true")
    class WithTheOutbox {

        @Test
        void aTracePassesThroughItsTableAndThroughTheJdbcStore() {
            listen(
                    worker().list("traced")
                            .idempotencyKey("payload")
                            .idempotencyStore(ListenerSettings.Store.JDBC)
                            .concurrency(1),
                    message -> {});
            SendOptions afterCommit = SendOptions.builder().afterCommit().build();

            String trace = inRequest(() -> transactions.executeWithoutResult(
                    status -> template.list("traced").sendAll(List.of("job", "job"), job -> afterCommit)));

            assertThat(outcomesIn(awaitSpans("process traced", 2), trace)).containsExactly("completed", "duplicate");
            assertThat(tracesInHandler).containsExactly(trace);
        }
    }

    private static ListenerSettingsBuilder worker() {
        return ListenerSettings.builder("worker").retryDelay(HOUR);
    }

    private void listen(ListenerSettingsBuilder settings, MqListener<String> behaviour) {
        mq.listeners().register(settings.build(), String.class, message -> {
            tracesInHandler.add(currentTrace());
            behaviour.onMessage(message);
        });
    }

    /** Returns the id of the new trace that the action ran in. */
    private String inRequest(Runnable action) {
        return Observation.createNotStarted("request", observations).observe(() -> {
            action.run();
            return currentTrace();
        });
    }

    private static String currentTrace() {
        return Span.current().getSpanContext().getTraceId();
    }

    private static List<SpanData> spans(String name) {
        return EXPORTED.getFinishedSpanItems().stream()
                .filter(span -> span.getName().equals(name))
                .toList();
    }

    private static List<SpanData> awaitSpans(String name, int count) {
        StarterTest.eventually(() -> assertThat(spans(name)).hasSize(count));
        return spans(name);
    }

    private static SpanData spanIn(String trace, String name) {
        StarterTest.eventually(
                () -> assertThat(spans(name)).extracting(SpanData::getTraceId).contains(trace));
        return spans(name).stream()
                .filter(span -> span.getTraceId().equals(trace))
                .findFirst()
                .orElseThrow();
    }

    private static Stream<String> outcomesIn(List<SpanData> spans, String trace) {
        return spans.stream()
                .filter(span -> span.getTraceId().equals(trace))
                .map(span -> attribute(span, "redismq.outcome"));
    }

    private static String attribute(SpanData span, String name) {
        return span.getAttributes().get(stringKey(name));
    }
}
