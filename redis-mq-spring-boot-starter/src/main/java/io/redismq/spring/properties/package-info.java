/** The {@code redis-mq} properties, and how they become settings. */
@NullMarked
package io.redismq.spring.properties;

import org.jspecify.annotations.NullMarked;
