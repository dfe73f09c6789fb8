/** Micrometer observations that carry a trace from sender to handler, named by OpenTelemetry's conventions. */
@NullMarked
package io.redismq.internal.feature.observation;

import org.jspecify.annotations.NullMarked;
