package io.redismq.internal.feature.meters;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.redismq.ListenerStatistics;
import io.redismq.MqListenerContainer;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Each listener's meters, which read its statistics when they are scraped. */
public record ListenerMeters(MeterRegistry registry) {

    private static final String LISTENER = "listener";

    private static final Map<String, ToDoubleFunction<ListenerStatistics>> OUTCOMES = Map.of(
            "completed", ListenerStatistics::completed,
            "retried", ListenerStatistics::retried,
            "dead", ListenerStatistics::dead,
            "duplicate", ListenerStatistics::duplicates,
            "lost", ListenerStatistics::lost);

    public void add(MqListenerContainer listener, HandlingTime time) {
        // An earlier instance on this registry would otherwise keep the meters to itself.
        remove(listener.id());
        time.bind(registry, Tags.of(LISTENER, listener.id()));
        OUTCOMES.forEach((outcome, total) -> FunctionCounter.builder("redismq.listener.messages", listener, of(total))
                .description("Outcomes that Redis has confirmed")
                .tags(LISTENER, listener.id(), "outcome", outcome)
                .register(registry));
        gauge(listener, "running", "Messages started and not yet settled", of(ListenerStatistics::running));
        gauge(listener, "buffered", "Messages fetched and not yet started", of(ListenerStatistics::buffered));
        gauge(listener, "stuck", "Handlers that ignore their timeout", of(ListenerStatistics::stuck));
        gauge(listener, "up", "1 if the listener is started and reaches its source", one -> isUp(one) ? 1 : 0);
    }

    /** Also removes the timers that Micrometer derives from the listener's observations. */
    public void remove(String id) {
        registry.getMeters().stream()
                .filter(meter -> meter.getId().getName().startsWith("redismq."))
                .filter(meter -> id.equals(meter.getId().getTag(LISTENER))
                        || id.equals(meter.getId().getTag("redismq." + LISTENER)))
                .forEach(registry::remove);
    }

    private void gauge(
            MqListenerContainer listener, String name, String meaning, ToDoubleFunction<MqListenerContainer> value) {
        Gauge.builder("redismq.listener." + name, listener, value)
                .description(meaning)
                .tag(LISTENER, listener.id())
                .register(registry);
    }

    private static ToDoubleFunction<MqListenerContainer> of(ToDoubleFunction<ListenerStatistics> figure) {
        return listener -> figure.applyAsDouble(listener.statistics());
    }

    private static boolean isUp(MqListenerContainer listener) {
        return listener.isRunning() && listener.statistics().problem() == null;
    }
}
