/** Finds listeners among the application's beans and registers them. */
@NullMarked
package io.redismq.spring.listener;

import org.jspecify.annotations.NullMarked;
