/** The builder that composes the library, for use without Spring Boot. */
@NullMarked
package io.redismq.setup;

import org.jspecify.annotations.NullMarked;
