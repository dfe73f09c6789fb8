/** A small application whose tests are the sample. */
@NullMarked
package io.redismq.samples.testing;

import org.jspecify.annotations.NullMarked;
