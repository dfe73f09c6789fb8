package io.redismq.contract;

import static com.google.common.base.Preconditions.checkState;
import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Medium.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.ListenerSettings;
import io.redismq.ListenerSettingsBuilder;
import io.redismq.MqListener;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Medium;
import java.time.Duration;
import java.util.Collections;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

// Permits that pass while other tests hold the processor are not made up.
@Isolated
class RateLimitTest {

    private static final Duration SECOND = Duration.ofSeconds(1);

    @RegisterExtension
    final Bed bed = new Bed();

    private final String queue = bed.key("calls");
    private final Queue<Long> starts = new ConcurrentLinkedQueue<>();

    @Test
    @Tag("heavy")
    void threeInstancesStayWithinATenthOfTheLimitStraightAfterIdling() {
        RedisMq producer = bed.instance();
        for (int i = 0; i < 3; i++) {
            listen(Medium.LIST.listener(queue).rateLimit(200, SECOND), message -> {});
        }
        Medium.LIST.sendAll(producer, queue, numbered("before", 50));
        awaitStarts(50);
        starts.clear();
        Bed.throughout(Duration.ofSeconds(2), () -> assertThat(starts).isEmpty());

        Medium.LIST.sendAll(producer, queue, numbered("m", 2300));

        awaitStarts(2300);
        assertThat(startsWithin(SECOND)).isLessThanOrEqualTo(220);
        assertThat(startsWithin(Duration.ofSeconds(10))).isBetween(1800L, 2200L);
    }

    @ParameterizedTest
    @EnumSource
    void retriesCountAgainstTheLimit(Medium medium) {
        medium.sendAll(bed.instance(), queue, numbered("m", 20));

        listen(
                medium.listener(queue).rateLimit(100, SECOND).retryDelay(Duration.ZERO),
                message -> checkState(message.attempt() == 4));

        awaitStarts(80);
        assertThat(startsWithin(Duration.ofMillis(500))).isLessThanOrEqualTo(60);
    }

    @Test
    void everyMemberOfABatchTakesAPermit() {
        Medium.LIST.sendAll(bed.instance(), queue, numbered("m", 80));

        ListenerSettings settings =
                Medium.LIST.listener(queue).rateLimit(100, SECOND).build();
        bed.instance()
                .listeners()
                .registerBatch(
                        settings,
                        String.class,
                        batch -> batch.messages().forEach(one -> starts.add(System.nanoTime())));

        awaitStarts(80);
        assertThat(startsWithin(Duration.ofMillis(500))).isLessThanOrEqualTo(60);
    }

    @Test
    void whatMayNotStartYetStaysInRedis() {
        RedisMq producer = bed.instance();
        listen(Medium.LIST.listener(queue).rateLimit(1, Duration.ofHours(1)), message -> {});

        Medium.LIST.sendAll(producer, queue, numbered("m", 10));

        awaitStarts(1);
        Bed.throughout(
                Duration.ofMillis(300),
                () -> assertThat(bed.redis().opsForList().size(queue)).isEqualTo(9));
    }

    private void listen(ListenerSettingsBuilder settings, MqListener<String> listener) {
        bed.instance().listeners().register(settings.build(), String.class, message -> {
            starts.add(System.nanoTime());
            listener.onMessage(message);
        });
    }

    private void awaitStarts(int count) {
        eventually(() -> assertThat(starts.size()).isEqualTo(count));
    }

    private long startsWithin(Duration window) {
        long first = Collections.min(starts);
        return starts.stream().filter(start -> start - first < window.toNanos()).count();
    }
}
