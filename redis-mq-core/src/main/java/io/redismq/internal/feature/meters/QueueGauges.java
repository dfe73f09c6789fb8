package io.redismq.internal.feature.meters;

import com.google.common.base.Strings;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.redismq.QueueName;
import io.redismq.QueueStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One queue's gauges, which show its last status, or NaN while there is none. */
final class QueueGauges {

    private final MeterRegistry registry;
    private final Tags tags;
    private final Runnable onRead;
    private final List<Meter> meters = new ArrayList<>();
    private volatile @Nullable QueueStatus status;

    QueueGauges(MeterRegistry registry, QueueName queue, Runnable onRead) {
        this.registry = registry;
        this.tags = CountedSink.tagsOf(queue).and("group", Strings.nullToEmpty(queue.group()));
        this.onRead = onRead;
        add("waiting", "Messages that are ready to run", null, QueueStatus::waiting);
        add("in.flight", "Messages fetched and not yet settled", null, QueueStatus::inFlight);
        add("blocked", "Messages behind an earlier one of their key", null, QueueStatus::blocked);
        add("retrying", "Messages that wait for their next run", null, QueueStatus::retrying);
        add("scheduled", "Tasks and delayed sends that are not yet due", null, QueueStatus::scheduled);
        add("dead", "Dead letters", null, QueueStatus::dead);
        add("dropped", "Messages that drop-oldest has ever discarded", null, QueueStatus::dropped);
        add("paused", "1 if fetching is paused", null, known -> known.paused() ? 1 : 0);
        add("oldest.age", "How long the next waiting message has been ready", "seconds", QueueGauges::oldestAge);
    }

    void show(@Nullable QueueStatus status) {
        this.status = status;
    }

    void remove() {
        meters.forEach(registry::remove);
    }

    private void add(String name, String meaning, @Nullable String unit, ToDoubleFunction<QueueStatus> figure) {
        String fullName = "redismq.queue." + name;
        // An earlier instance on this registry would otherwise keep the gauge to itself.
        registry.removeByPreFilterId(new Meter.Id(fullName, tags, unit, meaning, Meter.Type.GAUGE));
        meters.add(Gauge.builder(fullName, () -> read(figure))
                .description(meaning)
                .baseUnit(unit)
                .tags(tags)
                .register(registry));
    }

    private double read(ToDoubleFunction<QueueStatus> figure) {
        onRead.run();
        QueueStatus known = status;
        return known == null ? Double.NaN : figure.applyAsDouble(known);
    }

    private static double oldestAge(QueueStatus status) {
        Duration age = status.oldestAge();
        return age != null ? age.toMillis() / 1000.0 : status.waiting() == 0 ? 0 : Double.NaN;
    }
}
