/** Measures redis-mq beside its peers. Only ratios from one run mean anything. */
@NullMarked
package io.redismq.samples.benchmark;

import org.jspecify.annotations.NullMarked;
