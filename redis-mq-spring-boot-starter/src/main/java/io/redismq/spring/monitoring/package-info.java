/** Meters, traces and health, each set up only if the application has what it needs. */
@NullMarked
package io.redismq.spring.monitoring;

import org.jspecify.annotations.NullMarked;
