package io.redismq.spring.monitoring;

import io.micrometer.observation.Observation;
import io.micrometer.tracing.Link;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.handler.TracingObservationHandler;
import io.redismq.BatchObservationContext;

/**
 * Gives a batch's span a link to each member's, which observations have no way to express. It is no subclass of the
 * default handler, since Spring Boot would take that for a replacement.
 */
record BatchLinks(Tracer tracer) implements TracingObservationHandler<BatchObservationContext> {

    @Override
    public Tracer getTracer() {
        return tracer;
    }

    @Override
    public boolean supportsContext(Observation.Context context) {
        return context instanceof BatchObservationContext;
    }

    @Override
    public void onStart(BatchObservationContext context) {
        Span.Builder batch = tracer.spanBuilder().setNoParent().kind(Span.Kind.CONSUMER);
        for (Observation.ContextView member : context.members()) {
            TracingContext traced = member.get(TracingContext.class);
            if (traced != null && traced.getSpan() != null) {
                batch.addLink(new Link(traced.getSpan()));
            }
        }
        getTracingContext(context).setSpan(batch.start());
    }

    @Override
    public void onStop(BatchObservationContext context) {
        Span batch = getRequiredSpan(context).name(getSpanName(context));
        tagSpan(context, batch);
        endSpan(context, batch);
    }
}
