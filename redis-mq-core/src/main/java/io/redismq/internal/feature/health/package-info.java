/** Tells whether Redis is within reach. */
@NullMarked
package io.redismq.internal.feature.health;

import org.jspecify.annotations.NullMarked;
