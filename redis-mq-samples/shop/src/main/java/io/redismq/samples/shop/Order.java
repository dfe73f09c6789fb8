package io.redismq.samples.shop;

/**
 * What a customer buys.
 *
 * @param id the order's number
 * @param cents its price
 */
public record Order(String id, int cents) {}
