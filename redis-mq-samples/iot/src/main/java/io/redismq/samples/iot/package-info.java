/** Stores each device's readings in order, up to 500 at a time, from gateways that only know RPUSH. */
@NullMarked
package io.redismq.samples.iot;

import org.jspecify.annotations.NullMarked;
