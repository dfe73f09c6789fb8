package io.redismq.spring;

import io.redismq.setup.RedisMqBuilder;

/** A bean that adjusts the builder after the properties have been applied. Several run in their {@code @Order}. */
@FunctionalInterface
public interface RedisMqCustomizer {

    void customize(RedisMqBuilder builder);
}
