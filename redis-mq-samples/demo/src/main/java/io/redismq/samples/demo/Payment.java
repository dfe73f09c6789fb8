package io.redismq.samples.demo;

/** What the payment provider reports, sometimes more than once. */
public record Payment(String id, String orderId) {}
