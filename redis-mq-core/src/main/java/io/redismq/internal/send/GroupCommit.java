package io.redismq.internal.send;

import com.google.common.collect.Lists;
import io.redismq.MqConfigurationException;
import io.redismq.SendException;
import io.redismq.SendException.Reason;
import io.redismq.SendResult;
import io.redismq.internal.send.Flights.Flight;
import io.redismq.internal.spi.Alarm;
import io.redismq.internal.spi.Demand;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.Outgoing;
import io.redismq.internal.spi.RedisFailure;
import io.redismq.internal.spi.Timers;
import io.redismq.internal.store.Writer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes to one shard in batches: while those in flight are away, the next one gathers. Nothing waits on a timer,
 * and the order of writes is kept.
 */
final class GroupCommit {

    private static final int MAX_BATCH_BYTES = 1 << 20;
    private static final long RETRY_AFTER = Duration.ofMillis(50).toNanos();
    // Writes expire this much early, in groups, so that none outlasts its deadline.
    private static final long EXPIRY_STEP = Duration.ofMillis(10).toNanos();

    private final Writer writer;
    private final Writer.Transport transport;
    private final SendBuffer buffer;
    private final Timers timers;
    private final Alarm expiry;
    private final Deque<Pending> waiting = new ArrayDeque<>();
    private final Flights flights = new Flights();
    private boolean resting;
    private @Nullable Throwable obstacle;

    GroupCommit(Writer writer, Writer.Transport transport, SendBuffer buffer, Timers timers) {
        this.writer = writer;
        this.transport = transport;
        this.buffer = buffer;
        this.timers = timers;
        expiry = new Alarm(timers, this::expire);
    }

    byte[] encode(Outgoing outgoing) {
        return writer.encode(outgoing);
    }

    void add(Pending write) {
        Flight flight;
        synchronized (this) {
            waiting.add(write);
            if (waiting.size() == 1) {
                expiry.ringBy(write.deadline() - EXPIRY_STEP);
            }
            flight = nextFlight();
        }
        send(flight);
    }

    private synchronized @Nullable Flight nextFlight() {
        if (resting || waiting.isEmpty() || !flights.hasRoom()) {
            return null;
        }
        List<Pending> batch = new ArrayList<>(Math.min(waiting.size(), Demand.MAX_COUNT));
        Outgoing.Verb verb = waiting.element().outgoing().verb();
        int bytes = 0;
        while (batch.size() < Demand.MAX_COUNT
                && bytes < MAX_BATCH_BYTES
                && !waiting.isEmpty()
                && waiting.element().outgoing().verb() == verb) {
            bytes += waiting.element().body().length;
            batch.add(waiting.remove());
        }
        return flights.start(batch);
    }

    private void send(@Nullable Flight flight) {
        if (flight != null) {
            Futures.attempt(() -> writer.write(flight.writes, transport)).whenComplete((results, thrown) -> {
                if (thrown == null) {
                    written(flight, results);
                } else {
                    failed(flight, Futures.unwrap(thrown));
                }
            });
        }
    }

    /** Returns the members whose callers are still waiting. From here on, expiry does not see them. */
    private synchronized List<Pending> land(Flight flight, @Nullable Throwable cause) {
        flights.land(flight);
        obstacle = cause;
        return flight.writes.stream().filter(write -> !write.isExpired()).toList();
    }

    private void written(Flight flight, List<@Nullable SendResult> results) {
        List<Pending> live = land(flight, null);
        send(nextFlight());
        for (int i = 0; i < flight.writes.size(); i++) {
            Pending write = flight.writes.get(i);
            SendResult result = results.get(i);
            if (write.isExpired()) {
                continue;
            }
            if (result != null) {
                write.done(result);
            } else {
                write.refuse(Reason.OVER_CAPACITY, "its unfinished backlog is at capacity");
            }
        }
        buffer.release(live);
    }

    private void failed(Flight flight, Throwable cause) {
        RedisFailure.Fate fate = cause instanceof RedisFailure failure ? failure.fate() : null;
        if (fate == RedisFailure.Fate.NOT_RUN) {
            synchronized (this) {
                Lists.reverse(land(flight, cause)).forEach(waiting::addFirst);
                rest(RETRY_AFTER);
            }
            return;
        }
        boolean refused = fate == RedisFailure.Fate.REJECTED || cause instanceof MqConfigurationException;
        fail(
                land(flight, cause),
                refused ? Reason.REJECTED : Reason.UNKNOWN,
                String.valueOf(cause.getMessage()),
                cause);
        // Through the timer, since failures that come at once would otherwise nest without end.
        rest(0);
    }

    private synchronized void rest(long nanos) {
        if (!resting) {
            resting = true;
            timers.after(nanos, () -> send(resume()));
        }
    }

    private synchronized @Nullable Flight resume() {
        resting = false;
        return nextFlight();
    }

    private void expire() {
        long limit = System.nanoTime() + 2 * EXPIRY_STEP;
        Predicate<Pending> overdue = write -> !write.isExpired() && write.deadline() - limit <= 0;
        List<Pending> unconfirmed;
        List<Pending> unsent;
        Throwable cause;
        synchronized (this) {
            unconfirmed = flights.writes().filter(overdue).toList();
            unconfirmed.forEach(Pending::expire);
            unsent = waiting.stream().filter(overdue).toList();
            waiting.removeIf(overdue);
            Stream.concat(flights.writes(), waiting.stream())
                    .filter(write -> !write.isExpired())
                    .mapToLong(write -> write.deadline() - limit)
                    .min()
                    .ifPresent(soonest -> expiry.ringBy(limit + soonest - EXPIRY_STEP));
            cause = obstacle;
        }
        fail(unconfirmed, Reason.UNKNOWN, "Redis did not confirm it within send.timeout", null);
        String detail = cause == null ? "" : ". " + cause.getMessage();
        fail(unsent, Reason.UNAVAILABLE, "it could not leave within send.timeout" + detail, cause);
    }

    private void fail(List<Pending> writes, Reason reason, String why, @Nullable Throwable cause) {
        if (!writes.isEmpty()) {
            SendException failure = writes.get(0).failure(reason, why, cause);
            writes.forEach(write -> write.fail(failure));
            buffer.release(writes);
        }
    }
}
