package io.redismq.spring.listener;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.aot.hint.predicate.RuntimeHintsPredicates.reflection;

import io.redismq.MqListener;
import io.redismq.MqMessage;
import io.redismq.spring.RedisMqListener;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.core.ResolvableType;

class ListenerHintsTest {

    record Reading(int value) {}

    record Alarm(String text) {}

    static class Listeners implements MqListener<List<Reading>> {
        @Override
        public void onMessage(MqMessage<List<Reading>> message) {}

        @RedisMqListener
        void alarm(MqMessage<Alarm> message) {}
    }

    @Test
    void listenerMethodsAndPayloadsAreKeptForReflection() {
        var hints = new RuntimeHints();
        ListenerHints.register(hints.reflection(), ResolvableType.forClass(Listeners.class));

        assertThat(hints)
                .matches(reflection().onMethodInvocation(Listeners.class, "alarm"))
                .matches(reflection().onMethodInvocation(Reading.class, "value"))
                .matches(reflection().onMethodInvocation(Alarm.class, "text"));
    }
}
