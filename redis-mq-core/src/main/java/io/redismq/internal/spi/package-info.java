/** The seams between the engine, the stores and the features. */
@NullMarked
package io.redismq.internal.spi;

import org.jspecify.annotations.NullMarked;
