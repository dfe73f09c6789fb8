package io.redismq.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.MqListenerContainer;
import java.util.stream.Stream;

/** Counts the messages that listeners have handled, skipped as duplicates or made dead letters. */
public final class Finished {
    private Finished() {}

    public static void awaitFinished(int count, MqListenerContainer... listeners) {
        Bed.eventually(() -> assertThat(Stream.of(listeners)
                        .map(MqListenerContainer::statistics)
                        .mapToLong(done -> done.completed() + done.duplicates() + done.dead())
                        .sum())
                .isEqualTo(count));
    }
}
