package io.redismq.internal.feature.outbox;

import static java.util.Objects.requireNonNull;

import io.redismq.SendException;
import io.redismq.internal.feature.outbox.OutboxTable.Waiting;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The destinations and lanes that this relay leaves alone for a while, because their oldest row was refused. */
final class Pauses {
    private static final Logger log = LoggerFactory.getLogger(Pauses.class);

    private static final long SHORTEST = Duration.ofMillis(50).toNanos();
    private static final long LONGEST = Duration.ofSeconds(5).toNanos();
    // A destination that is full only now and then is no news.
    private static final long WORTH_A_WARNING = Duration.ofMillis(400).toNanos();
    private static final long FORGET_AFTER = Duration.ofMinutes(1).toNanos();

    private record Pause(long length, long until) {}

    private final Map<Long, Pause> pauses = new HashMap<>();

    /** A bad row holds back its own lane. Any other failure would meet the destination's other rows too. */
    static long reach(Row row, SendException failure) {
        return failure.reason() == SendException.Reason.BAD_MESSAGE ? row.lane() : row.destination();
    }

    /** A pause lasts as long as the failure took, if not longer, so that slow failures leave time for other rows. */
    void failed(Waiting waiting, SendException failure) {
        long now = System.nanoTime();
        long reach = reach(waiting.row(), failure);
        Pause last = pauses.get(reach);
        long before = last == null ? 0 : last.length();
        long length = Math.min(LONGEST, Math.max(Math.max(SHORTEST, 2 * before), now - waiting.readAt()));
        pauses.put(reach, new Pause(length, now + length));
        if (before < WORTH_A_WARNING && length >= WORTH_A_WARNING) {
            log.warn(
                    "Outbox row {} stays in the table, and will be tried again. {}",
                    waiting.id(),
                    failure.getMessage());
        }
    }

    void sent(Row row) {
        pauses.remove(row.destination());
        pauses.remove(row.lane());
    }

    Set<Long> active() {
        long now = System.nanoTime();
        pauses.values().removeIf(pause -> now - pause.until() > FORGET_AFTER);
        return pauses.entrySet().stream()
                .filter(entry -> entry.getValue().until() - now > 0)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** The time until the first of these pauses ends, or {@code atMost}. */
    Duration untilFirstEnd(Set<Long> paused, Duration atMost) {
        long now = System.nanoTime();
        return Duration.ofNanos(paused.stream()
                .mapToLong(
                        reach -> Math.max(0, requireNonNull(pauses.get(reach)).until() - now))
                .reduce(atMost.toNanos(), Math::min));
    }
}
