package io.redismq.contract;

import static com.google.common.base.Preconditions.checkState;
import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Medium.numbered;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.data.Percentage.withPercentage;

import io.redismq.ListenerSettingsBuilder;
import io.redismq.MqListener;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Medium;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(names = {"LIST", "STREAM"})
class PriorityTest {

    @RegisterExtension
    final Bed bed = new Bed();

    @Parameter
    Medium medium;

    private final String alarms = bed.key("alarms");
    private final String telemetry = bed.key("telemetry");
    private final RedisMq mq = bed.instance();
    private final Queue<String> sources = new ConcurrentLinkedQueue<>();

    @Test
    void aLaterSourceIsReadOnlyWhenTheEarlierIsEmpty() {
        fill(telemetry, 300);
        fill(alarms, 300);

        listen(medium.listener(alarms, telemetry).concurrency(1), message -> sources.add(message.source()));

        assertThat(first(600).subList(0, 300)).containsOnly(alarms);
    }

    @Test
    void anAlarmOvertakesABacklog() {
        fill(telemetry, 2000);
        listen(medium.listener(alarms, telemetry).concurrency(1), message -> {
            Thread.sleep(10);
            sources.add(message.source());
        });
        first(5);

        fill(alarms, 1);
        int before = sources.size();

        // Without a doorbell the alarm is found by a poll, at most 20 runs later.
        assertThat(first(before + 30)).contains(alarms);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 11})
    void weightsShareABacklog(int handlerMillis) {
        int sample = handlerMillis == 0 ? 4000 : 200;
        fill(alarms, 2 * sample);
        fill(telemetry, 2 * sample);

        listen(medium.listener(alarms, telemetry).weights(List.of(3, 1)), message -> {
            Thread.sleep(handlerMillis);
            sources.add(message.source());
        });

        assertThat(Collections.frequency(first(sample), alarms)).isCloseTo(sample * 3 / 4, withPercentage(10));
    }

    @Test
    void theSourcesShareOneConcurrencyAndKeepTheirOwnRetries() {
        fill(alarms, 30);
        fill(telemetry, 30);
        var running = new AtomicInteger();
        var peak = new AtomicInteger();

        listen(medium.listener(alarms, telemetry).weights(List.of(1, 1)).concurrency(3), message -> {
            peak.accumulateAndGet(running.incrementAndGet(), Math::max);
            Thread.sleep(5);
            running.decrementAndGet();
            checkState(message.attempt() == 2);
            sources.add(message.source());
        });

        assertThat(Collections.frequency(first(60), alarms)).isEqualTo(30);
        assertThat(peak).hasValue(3);
    }

    @Test
    void aSourceThatCannotBeReadHoldsUpNoOther() {
        bed.redis().opsForValue().set(alarms, "not a queue");
        fill(telemetry, 20);

        listen(medium.listener(alarms, telemetry), message -> sources.add(message.source()));

        assertThat(first(20)).containsOnly(telemetry);
    }

    private void fill(String queue, int count) {
        medium.sendAll(mq, queue, numbered("m", count));
    }

    private void listen(ListenerSettingsBuilder settings, MqListener<String> listener) {
        mq.listeners().register(settings.build(), String.class, listener);
    }

    private List<String> first(int count) {
        eventually(() -> assertThat(sources.size()).isGreaterThanOrEqualTo(count));
        return sources.stream().limit(count).toList();
    }
}
