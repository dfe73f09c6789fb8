package io.redismq.docs;

import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.DeadLetter;
import io.redismq.ListenerSettings;
import io.redismq.MqListener;
import io.redismq.MqMessage;
import io.redismq.MqSender;
import io.redismq.RedisMqTemplate;
import io.redismq.SendOptions;
import io.redismq.SendResult;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.test.RedisServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Runs the examples of docs/lists.md. */
class ListsPageTest {

    record Reading(String sensor, double value) {}

    @RegisterExtension
    final Bed bed = new Bed();

    private final RedisServer server = bed.use(RedisServer.start());
    private final List<Reading> stored = new CopyOnWriteArrayList<>();

    class TelemetryListener implements MqListener<Reading> {
        @Override
        public void onMessage(MqMessage<Reading> message) {
            if (message.payload().value() < 0) {
                message.deadLetter("negative reading");
            } else {
                store(message.payload());
            }
        }
    }

    @Test
    void aListenerStoresReadingsAndBuriesNegativeOnes() {
        RedisMq instance = bed.instance();
        instance.listeners()
                .register(
                        ListenerSettings.builder("telemetry")
                                .list("iot:telemetry")
                                .build(),
                        Reading.class,
                        new TelemetryListener());
        RedisMqTemplate mq = instance.template();
        var reading = new Reading("boiler", 71.5);
        List<Reading> readings = List.of(reading, new Reading("boiler", -1));

        MqSender telemetry = mq.list("iot:telemetry");
        telemetry.send(reading);
        telemetry.send(reading, SendOptions.builder().header("tenant", "acme").build());
        CompletableFuture<SendResult> later = telemetry.sendAsync(reading);
        telemetry.sendAll(readings);

        assertThat(later).succeedsWithin(Bed.PATIENCE);
        eventually(() -> assertThat(stored).hasSize(4).containsOnly(reading));
        eventually(() ->
                assertThat(bed.deadLetters()).extracting(DeadLetter::cause).containsExactly("negative reading"));
    }

    @Test
    void theBuilderNeedsNoSpringBoot() {
        LettuceConnectionFactory connectionFactory = server.connectionFactory();

        ListenerSettings settings = ListenerSettings.builder("telemetry")
                .list("iot:telemetry")
                .concurrency(32)
                .build();
        try (RedisMq mq = RedisMq.builder(connectionFactory).build()) {
            mq.listeners().register(settings, Reading.class, new TelemetryListener());
            mq.start();
            mq.template().list("iot:telemetry").send(new Reading("boiler", 71.5));
            eventually(() -> assertThat(stored).containsExactly(new Reading("boiler", 71.5)));
        }
    }

    private void store(Reading reading) {
        stored.add(reading);
    }
}
