package io.redismq.setup;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import io.redismq.DestinationSettings;
import io.redismq.ListenerSettings;
import io.redismq.MqListenerContainer;
import io.redismq.QueueName;
import io.redismq.RedisMqAdmin;
import io.redismq.internal.engine.Threads;
import io.redismq.internal.feature.meters.CountedSink;
import io.redismq.internal.feature.meters.HandlingTime;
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

    Handler observed(Handler handler, ListenerSettings settings) {
        return observations == ObservationRegistry.NOOP
                ? handler
                : new ObservedHandler(handler, settings, observations, threads, threads);
    }

    void gaugeQueues(RedisMqAdmin admin, Chores chores) {
        if (meters != null && !gaugeInterval.isZero()) {
            chores.add("Gauging queues", new QueueSurvey(meters, admin, named::contains, gaugeInterval, threads));
        }
    }

    RunTimes newRunTimes() {
        return meters == null ? RunTimes.IGNORED : new HandlingTime();
    }

    /** Only once the engine has taken the listener, so that a refused one leaves its namesake's meters alone. */
    void added(MqListenerContainer listener, RunTimes times) {
        named.add(listener.settings().sources());
        if (meters != null && times instanceof HandlingTime time) {
            new ListenerMeters(meters).add(listener, time);
        }
    }

    /** @param replaced whether another listener has taken the id, and with it the meters */
    void removed(MqListenerContainer listener, boolean replaced) {
        named.remove(listener.settings().sources());
        if (meters != null && !replaced) {
            new ListenerMeters(meters).remove(listener.id());
        }
    }
}
