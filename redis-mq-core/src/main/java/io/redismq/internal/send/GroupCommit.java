package io.redismq.internal.send;

import com.google.common.collect.Lists;
import io.redismq.MqConfigurationException;
import io.redismq.SendException;
import io.redismq.SendException.Reason;
import io.redismq.SendResult;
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
import org.jspecify.annotations.Nullable;

/**
 * Writes to one shard, one batch at a time: while a batch is in flight the next one gathers. Nothing waits on a
 * timer, and the order of writes is kept.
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
    private List<Pending> inFlight = List.of();
    private int inFlightExpired;
    private boolean busy;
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
        synchronized (this) {
            waiting.add(write);
            if (waiting.size() == 1) {
                expiry.ringBy(write.deadline() - EXPIRY_STEP);
            }
            if (busy) {
                return;
            }
            busy = true;
        }
        writeNext();
    }

    private void writeNext() {
        List<Pending> batch = takeBatch();
        if (!batch.isEmpty()) {
            Futures.attempt(() -> writer.write(batch, transport)).whenComplete((results, thrown) -> {
                if (thrown == null) {
                    written(batch, results);
                } else {
                    failed(Futures.unwrap(thrown));
                }
            });
        }
    }

    private synchronized List<Pending> takeBatch() {
        List<Pending> batch = new ArrayList<>(Math.min(waiting.size(), Demand.MAX_COUNT));
        int bytes = 0;
        while (!waiting.isEmpty() && batch.size() < Demand.MAX_COUNT && bytes < MAX_BATCH_BYTES) {
            if (!batch.isEmpty()
                    && waiting.element().outgoing().verb()
                            != batch.get(0).outgoing().verb()) {
                break;
            }
            bytes += waiting.element().body().length;
            batch.add(waiting.remove());
        }
        inFlight = batch;
        inFlightExpired = 0;
        busy = !batch.isEmpty();
        return batch;
    }

    /** Ends the batch in flight, and returns the members whose callers are still waiting. */
    private synchronized List<Pending> land(@Nullable Throwable cause) {
        List<Pending> live = inFlight.subList(inFlightExpired, inFlight.size());
        inFlight = List.of();
        inFlightExpired = 0;
        obstacle = cause;
        return live;
    }

    private void written(List<Pending> batch, List<@Nullable SendResult> results) {
        List<Pending> live = land(null);
        writeNext();
        for (int i = batch.size() - live.size(); i < batch.size(); i++) {
            SendResult result = results.get(i);
            if (result != null) {
                batch.get(i).done(result);
            } else {
                batch.get(i).refuse(Reason.OVER_CAPACITY, "its unfinished backlog is at capacity");
            }
        }
        buffer.release(live);
    }

    private void failed(Throwable cause) {
        RedisFailure.Fate fate = cause instanceof RedisFailure failure ? failure.fate() : null;
        if (fate == RedisFailure.Fate.NOT_RUN) {
            synchronized (this) {
                Lists.reverse(land(cause)).forEach(waiting::addFirst);
            }
            timers.after(RETRY_AFTER, this::writeNext);
            return;
        }
        boolean refused = fate == RedisFailure.Fate.REJECTED || cause instanceof MqConfigurationException;
        fail(land(cause), refused ? Reason.REJECTED : Reason.UNKNOWN, String.valueOf(cause.getMessage()), cause);
        // Through the timer, since failures that come at once would otherwise nest without end.
        timers.after(0, this::writeNext);
    }

    private void expire() {
        long limit = System.nanoTime() + 2 * EXPIRY_STEP;
        List<Pending> unconfirmed = new ArrayList<>();
        List<Pending> unsent = new ArrayList<>();
        Throwable cause;
        synchronized (this) {
            while (inFlightExpired < inFlight.size()
                    && inFlight.get(inFlightExpired).deadline() - limit <= 0) {
                unconfirmed.add(inFlight.get(inFlightExpired++));
            }
            while (!waiting.isEmpty() && waiting.element().deadline() - limit <= 0) {
                unsent.add(waiting.remove());
            }
            Pending oldest = inFlightExpired < inFlight.size() ? inFlight.get(inFlightExpired) : waiting.peek();
            if (oldest != null) {
                expiry.ringBy(oldest.deadline() - EXPIRY_STEP);
            }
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
