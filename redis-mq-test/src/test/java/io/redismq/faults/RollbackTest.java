package io.redismq.faults;

import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.ListenerSettings;
import io.redismq.MqListenerContainer;
import io.redismq.MqMessage;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Leftovers;
import io.redismq.support.Medium;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A restart from a snapshot forgets the newest writes, just as the promotion of a lagging replica does. */
@Execution(ExecutionMode.CONCURRENT)
class RollbackTest {

    @RegisterExtension
    final Bed bed = new Bed();

    @ParameterizedTest
    @CsvSource({"LIST, false", "STREAM, false", "TASKS, false", "LIST, true", "STREAM, true"})
    void aForgottenOutcomeIsNotSealedByItsNeighboursLaterOne(Medium medium, boolean ordered) {
        RedisServer redis = bed.use(RedisServer.start());
        RedisMq mq = bed.instance();
        medium.sendAll(mq, "q", List.of("a", "b"));
        List<MqMessage<String>> runs = new CopyOnWriteArrayList<>();
        ListenerSettings settings = medium.listener("q")
                .ack(ListenerSettings.Ack.MANUAL)
                .lease(Duration.ofSeconds(2))
                .ordered(ordered)
                .messageKey("payload")
                .build();
        MqListenerContainer listener = mq.listeners().register(settings, String.class, runs::add);
        eventually(() -> assertThat(runs).hasSize(2));
        redis.commands().save();
        runs.get(0).retryAfter(Duration.ofHours(1));
        eventually(() -> assertThat(listener.statistics().retried()).isOne());

        redis.kill();
        redis.restart();
        runs.get(1).ack();

        eventually(() -> assertThat(runs.stream().skip(2).map(MqMessage::payload))
                .contains(runs.get(0).payload()));
        eventually(() -> {
            runs.forEach(MqMessage::ack);
            assertThat(Leftovers.on(List.of(redis))).isEmpty();
        });
    }
}
