/** How lists, streams and tasks lie in Redis, and the scripts that move them. */
@NullMarked
package io.redismq.internal.store;

import org.jspecify.annotations.NullMarked;
