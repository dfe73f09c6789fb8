/** Inspects and operates the fleet's queues. */
@NullMarked
package io.redismq.internal.feature.admin;

import org.jspecify.annotations.NullMarked;
