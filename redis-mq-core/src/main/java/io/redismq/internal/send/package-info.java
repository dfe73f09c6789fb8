/** The producer's side: from the template, through a bounded buffer, to batches in Redis. */
@NullMarked
package io.redismq.internal.send;

import org.jspecify.annotations.NullMarked;
