package io.redismq.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.beans.factory.annotation.Qualifier;

/**
 * Marks the connection factory that holds the queues, where that is not the application's own.
 *
 * <p>Declare it with {@code @Bean(defaultCandidate = false)}, so that Spring Boot still makes the usual factory for the
 * rest of the application.
 */
@Documented
@Qualifier
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.PARAMETER, ElementType.FIELD, ElementType.TYPE})
public @interface RedisMqConnection {}
