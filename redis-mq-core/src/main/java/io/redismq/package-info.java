/** The public API: listeners, senders, task queues and their settings. */
@NullMarked
package io.redismq;

import org.jspecify.annotations.NullMarked;
