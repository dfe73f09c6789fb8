package io.redismq;

import org.jspecify.annotations.Nullable;

/**
 * What one listener does in this instance. Totals count outcomes that Redis has confirmed, since registration.
 *
 * @param running messages started and not yet settled
 * @param buffered messages fetched and not yet started
 * @param stuck handlers that have ignored their timeout and still hold a worker
 * @param completed messages handled successfully
 * @param retried failed runs that will be repeated
 * @param dead messages made dead letters
 * @param duplicates messages skipped because their idempotency key was finished
 * @param lost stream entries that someone else deleted while another program's consumer held them
 * @param problem why the listener cannot reach its source now, if it cannot
 */
public record ListenerStatistics(
        int running,
        int buffered,
        int stuck,
        long completed,
        long retried,
        long dead,
        long duplicates,
        long lost,
        @Nullable String problem) {}
