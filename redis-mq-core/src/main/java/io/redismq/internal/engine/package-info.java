/** Fetching, dispatch, retries, renewal and draining, for any source and handler. It names no feature. */
@NullMarked
package io.redismq.internal.engine;

import org.jspecify.annotations.NullMarked;
