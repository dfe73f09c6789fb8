package io.redismq.samples.demo;

/** What a warehouse sensor reports. */
public record Reading(String sensor, double celsius) {}
