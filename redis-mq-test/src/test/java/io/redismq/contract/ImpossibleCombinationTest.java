package io.redismq.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.redismq.DestinationSettings;
import io.redismq.ListenerSettingsBuilder;
import io.redismq.MqConfigurationException;
import io.redismq.MqListenerRegistry;
import io.redismq.QueueName;
import io.redismq.support.Bed;
import io.redismq.support.Medium;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ImpossibleCombinationTest {

    @RegisterExtension
    final Bed bed = new Bed();

    static Stream<Arguments> listeners() {
        return Stream.of(
                arguments(Medium.TASKS.listener("q").ordered(true), "tasks run by their due time"),
                arguments(Medium.LIST.listener("a", "b").weights(List.of(1)), "1 weights for 2 sources"),
                arguments(Medium.LIST.listener("a", "b").weights(List.of(1, 0)), "weights 0"),
                arguments(Medium.LIST.listener("q").batchMaxSize(0), "batch.max-size 0"),
                arguments(Medium.LIST.listener("q").rateLimit(0, Duration.ofSeconds(1)), "rate-limit 0"),
                arguments(Medium.LIST.listener("q").rateLimit(1, Duration.ZERO), "rate-limit period"),
                arguments(Medium.LIST.listener("q").ordered(true).messageKey("paylod.device"), "no property paylod"),
                arguments(Medium.LIST.listener("q").ordered(true).messageKey("payload.("), "invalid message-key"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource
    void listeners(ListenerSettingsBuilder settings, String reason) {
        MqListenerRegistry listeners = bed.instance().listeners();

        assertThatThrownBy(() -> listeners.register(settings.build(), String.class, message -> {}))
                .isInstanceOf(MqConfigurationException.class)
                .hasMessageContaining(reason);
        assertThat(listeners.all()).isEmpty();
    }

    @Test
    void partitionsOfATaskQueue() {
        assertThatThrownBy(DestinationSettings.builder(QueueName.tasks("q")).partitions(2)::build)
                .isInstanceOf(MqConfigurationException.class)
                .hasMessageContaining("has no partitions");
    }
}
