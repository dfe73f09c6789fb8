/** The Actuator endpoint {@code redismq}, and the dashboard beneath it. */
@NullMarked
package io.redismq.spring.endpoint;

import org.jspecify.annotations.NullMarked;
