/** Micrometer meters. None does more for a message than add to a number. */
@NullMarked
package io.redismq.internal.feature.meters;

import org.jspecify.annotations.NullMarked;
