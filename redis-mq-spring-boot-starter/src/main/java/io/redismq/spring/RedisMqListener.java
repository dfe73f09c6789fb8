package io.redismq.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a bean's method a listener.
 *
 * <p>Its one parameter is the payload, an {@link io.redismq.MqMessage} or an {@link io.redismq.MqBatch}. It returns
 * {@code void}, or a {@link java.util.concurrent.CompletionStage} whose completion is the outcome.
 *
 * <p>Every attribute accepts <code>${...}</code> placeholders. Properties under {@code redis-mq.listeners.<id>} override
 * the attributes and set everything else; {@code redis-mq.defaults} supplies what neither does.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface RedisMqListener {

    /** The listener's name; by default the bean's name, a dash and the method's name. */
    String id() default "";

    /** The key of the list to read. */
    String list() default "";

    /** The key of the stream to read. */
    String stream() default "";

    /** The name of the task queue to read. */
    String tasks() default "";

    /** The stream's consumer group. */
    String group() default "";

    /** The most messages handled at once in this instance. */
    String concurrency() default "";

    /** SpEL on the message, such as {@code payload.orderId}. A message whose key is finished is skipped. */
    String idempotencyKey() default "";
}
