/** Builds the library from the application's beans and ties it to the context's lifecycle. */
@NullMarked
package io.redismq.spring.autoconfigure;

import org.jspecify.annotations.NullMarked;
