/** Series of tasks by cron expression or period. Redis keeps each series, and its queue's listeners make the ticks. */
@NullMarked
package io.redismq.internal.feature.recurring;

import org.jspecify.annotations.NullMarked;
