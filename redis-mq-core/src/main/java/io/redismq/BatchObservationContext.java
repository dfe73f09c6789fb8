package io.redismq;

import io.micrometer.observation.Observation;
import java.util.List;

/** The context of {@code redismq.process.batch}. A batch has many senders, so a tracer links it to its members. */
public final class BatchObservationContext extends Observation.Context {

    private final List<Observation.ContextView> members;

    public BatchObservationContext(List<Observation.ContextView> members) {
        this.members = List.copyOf(members);
    }

    /** The started {@code redismq.process} observations of the members that may carry a trace. */
    public List<Observation.ContextView> members() {
        return members;
    }
}
