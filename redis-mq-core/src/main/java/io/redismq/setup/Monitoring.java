package io.redismq.setup;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import io.redismq.DestinationSettings;
import io.redismq.ListenerSettings;
import io.redismq.MqListenerContainer;
import io.redismq.QueueName;
import io.redismq.RedisMqAdmin;
import io.redismq.internal.engine.Engine;
import io.redismq.internal.engine.Listener;
import io.redismq.internal.engine.Threads;
import io.redismq.internal.feature.meters.CountedSink;
import io.redismq.internal.feature.meters.ListenerMeters;
import io.redismq.internal.feature.meters.QueueSurvey;
import io.redismq.internal.feature.observation.ObservedHandler;
import io.redismq.internal.feature.observation.ObservedSink;
import io.redismq.internal.spi.Chores;
import io.redismq.internal.spi.Handler;
import io.redismq.internal.spi.RunTimes;
import io.redismq.internal.spi.Sink;
import java.time.Duration;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Composes meters and observations. What is off wraps nothing. */
final class Monitoring {

    private final @Nullable MeterRegistry meters;
    private final ObservationRegistry observations;
    private final Duration gaugeInterval;
    private final Set<QueueName> traced;
    private final Threads threads;
    private final NamedQueues named = new NamedQueues();

    Monitoring(RedisMqBuilder settings, Threads threads) {
        this.meters = settings.meterRegistry;
        this.observations = settings.observationRegistry;
        this.gaugeInterval = settings.queueGaugeInterval;
        this.threads = threads;
        traced = settings.destinations.stream()
                .filter(DestinationSettings::trace)
                .map(DestinationSettings::queue)
                .collect(Collectors.toUnmodifiableSet());
        named.add(settings.destinations.stream().map(DestinationSettings::queue).toList());
    }

    /** Goes behind transactions, so that a write which waited for a commit counts by what became of it. */
    Sink counted(Sink sink) {
        return meters == null ? sink : new CountedSink(sink, meters, named::admit);
    }

    /** Goes before transactions, so that a write takes its trace from the caller. */
    Sink observed(Sink sink) {
        return observations == ObservationRegistry.NOOP
                ? sink
                : new ObservedSink(sink, observations, named::admit, traced::contains, threads);
    }

    void gaugeQueues(RedisMqAdmin admin, Chores chores) {
        if (meters != null && !gaugeInterval.isZero()) {
            chores.add("Gauging queues", new QueueSurvey(meters, admin, named::contains, gaugeInterval, threads));
        }
    }

    MqListenerContainer add(Engine engine, Listener listener) {
        ListenerSettings settings = listener.settings();
        Handler handler = observations == ObservationRegistry.NOOP
                ? listener.handler()
                : new ObservedHandler(listener.handler(), settings, observations, threads, threads);
        Function<RunTimes, MqListenerContainer> registration =
                times -> engine.add(new Listener(settings, listener.batch(), listener.source(), handler, times));
        MqListenerContainer container =
                meters == null ? registration.apply(RunTimes.IGNORED) : new ListenerMeters(meters).add(registration);
        named.add(settings.sources());
        return container;
    }

    boolean remove(Engine engine, String id) {
        MqListenerContainer container = engine.find(id).orElse(null);
        if (container == null || !engine.remove(id)) {
            return false;
        }
        named.remove(container.settings().sources());
        // The id is free while the listener drains, and a successor has made the meters its own.
        if (meters != null && engine.find(id).isEmpty()) {
            new ListenerMeters(meters).remove(id);
        }
        return true;
    }
}
