package io.redismq.internal.send;

import java.time.Duration;

/**
 * The bounds on sending.
 *
 * @param timeout the longest a send takes to succeed or fail
 * @param minReplicas how many replicas must confirm each batch
 */
public record SendLimits(Duration timeout, int maxMessageSize, int minReplicas) {}
