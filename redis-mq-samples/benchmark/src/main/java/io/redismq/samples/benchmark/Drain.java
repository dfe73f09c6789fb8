package io.redismq.samples.benchmark;

import io.redismq.ListenerStatistics;
import io.redismq.MqListenerContainer;
import io.redismq.samples.benchmark.Bench.Size;
import io.redismq.samples.benchmark.Figure.Acks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A row in which a listener bean drains a backlog, timed from its start until Redis has confirmed every outcome. */
final class Drain {

    private final String name;
    private final Backlog backlog;
    private final List<String> properties = new ArrayList<>();
    private final Map<String, Object> beans = new HashMap<>();
    private Function<Consumer<Object>, Object> listener = Listeners.Text::new;
    private Runnable handler = () -> {};
    private int bytes = Reading.BYTES;
    private @Nullable Size size;

    Drain(String name, Backlog backlog) {
        this.name = name;
        this.backlog = backlog;
        settings(backlog.source + " concurrency=32 auto-startup=false");
    }

    Drain settings(String settings) {
        properties.addAll(Application.listenerProperties(settings));
        return this;
    }

    Drain property(String property) {
        properties.add(property);
        return this;
    }

    Drain bean(String name, Object bean) {
        beans.put(name, bean);
        return this;
    }

    Drain listener(Function<Consumer<Object>, Object> listener) {
        this.listener = listener;
        return this;
    }

    Drain handler(Runnable handler) {
        this.handler = handler;
        return this;
    }

    Drain bytes(int bytes) {
        this.bytes = bytes;
        return this;
    }

    Drain exactly(int count) {
        this.size = Size.exactly(count);
        return this;
    }

    Figure on(Bench bench) throws Exception {
        return bench.once(name, () -> measure(bench));
    }

    private Figure measure(Bench bench) throws Exception {
        var handled = new LongAdder();
        beans.put(Application.LISTENER, listener.apply(payload -> {
            handler.run();
            handled.increment();
        }));
        try (var application = new Application(bench.route.properties(), beans, properties)) {
            MqListenerContainer container = application.listener();
            return bench.rate(name, Acks.YES, size != null ? size : Size.of(256, bytes), count -> {
                backlog.fill(bench, application::mq, count, bytes);
                long before = settled(container);
                Bench.Run run = bench.time(count, () -> {
                    container.start();
                    Bench.await(count, () -> settled(container) - before);
                });
                container.stop();
                Bench.expect(count, handled.sumThenReset(), "calls of the listener");
                return run;
            });
        }
    }

    private static long settled(MqListenerContainer container) {
        ListenerStatistics statistics = container.statistics();
        return statistics.completed() + statistics.dead();
    }
}
