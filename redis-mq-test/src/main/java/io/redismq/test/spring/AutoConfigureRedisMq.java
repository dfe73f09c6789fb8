package io.redismq.test.spring;

import io.redismq.test.RedisMqTester;
import io.redismq.test.RedisServer;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Connects a {@code @SpringBootTest} to a real {@link RedisServer} of its own, whatever {@code spring.data.redis.*}
 * says. The server and a {@link RedisMqTester} are beans, and the server ends with the application context.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
public @interface AutoConfigureRedisMq {

    /** Whether to empty that server after each test, with the listeners stopped, so that the next starts clean. */
    boolean flush() default true;
}
