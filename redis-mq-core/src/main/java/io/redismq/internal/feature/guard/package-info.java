/** Idempotency keys in Redis. */
@NullMarked
package io.redismq.internal.feature.guard;

import org.jspecify.annotations.NullMarked;
