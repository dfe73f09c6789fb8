/** A narrated tour of redis-mq: a small shop and its warehouse sensors. */
@NullMarked
package io.redismq.samples.demo;

import org.jspecify.annotations.NullMarked;
