/** Support for Spring Boot tests. It needs spring-test and the redis-mq starter on the class path. */
@NullMarked
package io.redismq.test.spring;

import org.jspecify.annotations.NullMarked;
