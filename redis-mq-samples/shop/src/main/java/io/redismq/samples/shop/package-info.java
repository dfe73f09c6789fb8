/** A shop that charges each committed order exactly once, with the outbox and the JDBC idempotency store. */
@NullMarked
package io.redismq.samples.shop;

import org.jspecify.annotations.NullMarked;
