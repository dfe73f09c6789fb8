package io.redismq.tasks;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Bed.throughout;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.DelayedMessageHandler;
import io.redismq.setup.RedisMq;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** A handler that remembers the values it was given. Several instances may share it. */
final class Firings implements DelayedMessageHandler {

    private final Queue<String> values = new ConcurrentLinkedQueue<>();
    private final int code;
    private final ToIntFunction<String> behaviour;

    Firings(int code) {
        this(code, value -> 1);
    }

    Firings(int code, ToIntFunction<String> behaviour) {
        this.code = code;
        this.behaviour = behaviour;
    }

    @Override
    public int getCode() {
        return code;
    }

    @Override
    public int handle(String value) {
        values.add(value);
        return behaviour.applyAsInt(value);
    }

    RedisMq on(RedisMq mq) {
        mq.delayedMessages().register("handler" + code, this);
        return mq;
    }

    List<String> values() {
        return List.copyOf(values);
    }

    /** Waits for these firings, and a little longer for any that should not come. */
    void awaitOnly(String... expected) {
        List<String> sorted = Stream.of(expected).sorted().toList();
        eventually(() -> assertThat(values.stream().sorted().toList()).isEqualTo(sorted));
        throughout(ofMillis(400), () -> assertThat(values).hasSize(expected.length));
    }
}
