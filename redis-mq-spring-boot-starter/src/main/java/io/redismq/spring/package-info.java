/** What a Spring Boot application writes: the annotations and the customizer. */
@NullMarked
package io.redismq.spring;

import org.jspecify.annotations.NullMarked;
