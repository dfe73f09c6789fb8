/** Tasks by code and value, and the key-expiry queue that mirrors keys with a TTL into them. */
@NullMarked
package io.redismq.internal.feature.delayed;

import org.jspecify.annotations.NullMarked;
