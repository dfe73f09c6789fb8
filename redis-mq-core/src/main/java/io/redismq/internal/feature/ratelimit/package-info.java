/** A limit on the runs that the whole fleet starts. */
@NullMarked
package io.redismq.internal.feature.ratelimit;

import org.jspecify.annotations.NullMarked;
