/** Connections, key names and scripts: the only user of Lettuce. */
@NullMarked
package io.redismq.internal.redis;

import org.jspecify.annotations.NullMarked;
