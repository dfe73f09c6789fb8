package io.redismq.samples.iot;

/** One measurement. A device numbers its readings from 1. */
public record Reading(String device, int sequence, double celsius) {}
