package io.redismq.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.tracing.LettuceObservationContext;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.redismq.ListenerSettings;
import io.redismq.RedisMqAdmin;
import io.redismq.SendException;
import io.redismq.test.FaultProxy;
import io.redismq.test.RedisMqTester;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.core.StringRedisTemplate;

class MetricsTest extends MonitoredTest {

    static class QuickGauges {
        @Bean
        RedisMqCustomizer gaugeInterval() {
            return builder -> builder.queueGaugeInterval(Duration.ofMillis(100));
        }

        @Bean
        MeterBinder needsTheLibrary(RedisMqAdmin admin) {
            return registry ->
                    registry.gauge("queues", admin, known -> known.localQueues().size());
        }
    }

    static class Recorder implements ObservationHandler<Observation.Context> {
        @Override
        public void onStart(Observation.Context context) {
            String name = context instanceof LettuceObservationContext lettuce
                    ? lettuce.getRequiredCommand().getType().toString()
                    : context.getName();
            // Lettuce's own greeting, once for each connection.
            if (!List.of("HELLO", "CLIENT").contains(name)) {
                SEEN.add(name);
            }
        }

        @Override
        public boolean supportsContext(Observation.Context context) {
            return true;
        }
    }

    @Test
    void theManualListsEveryMeterAndItsAlertRulesNameRealSeries() throws Exception {
        String manual = Files.readString(Path.of("../docs/monitoring.md"));
        List<String> alerted = Pattern.compile("redismq_\\w+")
                .matcher(manual)
                .results()
                .map(MatchResult::group)
                .toList();
        withTracer(redis.properties()).withUserConfiguration(QuickGauges.class).run(context -> {
            handleOne(context);

            eventually(() -> assertThat(alerted)
                    .isNotEmpty()
                    .allSatisfy(series -> assertThat(scrape(context)).contains(series + "{")));
            assertThat(names(context)).allSatisfy(name -> assertThat(manual).contains("`" + name + "`"));
        });
    }

    @Test
    void aScrapeShowsWhatItKnowsWhileRedisIsAway() {
        try (FaultProxy network = FaultProxy.to(redis)) {
            withoutTracer(network.properties())
                    .withUserConfiguration(QuickGauges.class)
                    .withPropertyValues("redis-mq.send.timeout=1s")
                    .run(context -> {
                        handleOne(context);
                        String waiting = "redismq_queue_waiting{group=\"\",kind=\"list\",queue=\"jobs\"} ";
                        eventually(() -> assertThat(scrape(context)).contains(waiting + "0"));

                        network.refuse();
                        eventually(() -> assertThat(scrape(context))
                                .contains(waiting + "NaN", "redismq_listener_up{listener=\"jobs\"} 0"));
                        assertThatThrownBy(() ->
                                        mq(context).template().list("jobs").send("two"))
                                .isInstanceOf(SendException.class);
                        assertThat(scrape(context))
                                .contains("redismq_sends_total{kind=\"list\",outcome=\"refused\",queue=\"jobs\"} 1");

                        network.heal();
                        eventually(() -> assertThat(scrape(context)).contains(waiting + "0"));
                    });
        }
    }

    @Test
    void withoutATracerOnlyTheApplicationsOwnCommandsAreObserved() {
        withoutTracer(redis.properties()).withBean(Recorder.class).run(context -> {
            handleOne(context);
            assertThat(SEEN).isEmpty();

            context.getBean(StringRedisTemplate.class).opsForValue().get("mine");
            assertThat(SEEN).containsExactly("GET");
        });
    }

    @Test
    void metersAndObservationsCanBeSwitchedOff() {
        withTracer(redis.properties())
                .withBean(Recorder.class)
                .withPropertyValues(
                        "management.metrics.enable.redismq=false", "management.observations.enable.redismq=false")
                .run(context -> {
                    handleOne(context);

                    assertThat(SEEN).isEmpty();
                    assertThat(names(context)).isEmpty();
                });
    }

    private static void handleOne(ApplicationContext context) {
        var mq = mq(context);
        mq.listeners().register(ListenerSettings.builder("jobs").list("jobs").build(), String.class, job -> {});
        eventually(() -> assertThat(mq.connectionProblem()).isEmpty());
        mq.template().list("jobs").send("one");
        new RedisMqTester(mq).awaitIdle();
    }

    private static String scrape(ApplicationContext context) {
        return context.getBean(PrometheusMeterRegistry.class).scrape();
    }

    private static List<String> names(ApplicationContext context) {
        return context.getBean(MeterRegistry.class).getMeters().stream()
                .map(meter -> meter.getId().getName())
                .filter(name -> name.startsWith("redismq"))
                .toList();
    }
}
