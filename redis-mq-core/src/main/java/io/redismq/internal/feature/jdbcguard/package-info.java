/** Records idempotency keys in the transaction of the listener's own writes. */
@NullMarked
package io.redismq.internal.feature.jdbcguard;

import org.jspecify.annotations.NullMarked;
