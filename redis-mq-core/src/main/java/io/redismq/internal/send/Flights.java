package io.redismq.internal.send;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * The batches that Redis has not answered yet. One at a time makes the largest batches, but costs a blocking sender
 * two round trips, so more may fly when Redis is far away. The group commit's lock guards this.
 */
final class Flights {

    // Up to this round trip, the work that batching saves outweighs the wait.
    private static final long NEAR = TimeUnit.MICROSECONDS.toNanos(120);
    private static final long NANOS_PER_FLIGHT = TimeUnit.MICROSECONDS.toNanos(10);
    private static final int MOST = 128;

    /** One batch. */
    static final class Flight {

        final List<Pending> writes;
        private final boolean awaited;
        private final long startedAt = System.nanoTime();

        private Flight(List<Pending> writes) {
            this.writes = writes;
            this.awaited = writes.stream().allMatch(Pending::isAwaited);
        }
    }

    private final Deque<Flight> flying = new ArrayDeque<>();
    private long shortestTrip;

    /** A batch that is sent again could be overtaken, so none may follow one whose senders might have gone on. */
    boolean hasRoom() {
        return flying.isEmpty()
                || (flying.getLast().awaited
                        && flying.size() < Math.min(MOST, (shortestTrip - NEAR) / NANOS_PER_FLIGHT));
    }

    Flight start(List<Pending> writes) {
        var flight = new Flight(writes);
        flying.add(flight);
        return flight;
    }

    void land(Flight flight) {
        flying.remove(flight);
        // Creeping up, the shortest follows a slower network, and ignores the trips that merely queued.
        shortestTrip = Math.min(System.nanoTime() - flight.startedAt, shortestTrip + shortestTrip / 64 + 1000);
    }

    Stream<Pending> writes() {
        return flying.stream().flatMap(flight -> flight.writes.stream());
    }
}
