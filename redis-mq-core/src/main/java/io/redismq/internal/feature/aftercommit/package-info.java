/** Holds writes back until the caller's transaction commits. */
@NullMarked
package io.redismq.internal.feature.aftercommit;

import org.jspecify.annotations.NullMarked;
