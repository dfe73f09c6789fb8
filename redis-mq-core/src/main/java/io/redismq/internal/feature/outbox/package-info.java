/** Writes that wait for a commit go to a table in that transaction, and a relay takes them to Redis. */
@NullMarked
package io.redismq.internal.feature.outbox;

import org.jspecify.annotations.NullMarked;
