package io.redismq;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A queue as Redis sees it, over all instances and partitions. Each message is in just one of {@code waiting},
 * {@code inFlight}, {@code blocked}, {@code retrying}, {@code scheduled} and {@code dead}.
 *
 * @param queue the queue
 * @param waiting ready to run: unread, or due
 * @param inFlight fetched and not yet settled
 * @param blocked waiting behind an earlier message of their key, on an ordered queue
 * @param retrying failed or deferred, and not yet due again
 * @param scheduled tasks and delayed sends that are not yet due
 * @param dead dead letters
 * @param lag the waiting messages that are unread in the list or stream
 * @param returned the waiting messages that came back from an instance that stopped or died
 * @param suspects the waiting messages that may have killed a process, and will run alone
 * @param dropped how many messages {@code overflow: drop-oldest} has ever discarded
 * @param handled how many messages have ever succeeded
 * @param failed how many runs have ever failed
 * @param oldestAge how long the next waiting message has been ready; null if there is none, or it has no time
 * @param paused whether fetching is paused
 * @param exact false if counting stopped at its limit, so that waiting, lag and in flight are lower bounds
 */
public record QueueStatus(
        QueueName queue,
        long waiting,
        long inFlight,
        long blocked,
        long retrying,
        long scheduled,
        long dead,
        long lag,
        long returned,
        long suspects,
        long dropped,
        long handled,
        long failed,
        @Nullable Duration oldestAge,
        boolean paused,
        boolean exact) {}
