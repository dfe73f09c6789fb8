package io.redismq.samples.demo;

/** What a customer ordered. */
public record Order(String id, String item) {}
