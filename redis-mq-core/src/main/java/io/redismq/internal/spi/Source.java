package io.redismq.internal.spi;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Where one run of a listener gets its messages. No call blocks. The engine has at most one call of each verb in
 * flight, and repeats a settle until Redis has answered.
 */
public interface Source {

    /** Starts the source. It calls {@code wake} whenever a fetch may find something sooner than it last said. */
    void open(Runnable wake);

    /** Takes the listener's place in every part of the source, and keeps it until the close. Never fails. */
    CompletableFuture<Void> join();

    /** Leases new messages, due retries and messages of expired leases alike. */
    CompletableFuture<Fetched> fetch(Demand demand);

    /** Stores the outcomes, and marks each delivery that Redis has answered for, even if the future fails. */
    CompletableFuture<Void> settle(List<Delivery> deliveries);

    /** Confirms or revokes each lease. */
    CompletableFuture<Void> renew(List<Lease> leases);

    /** How long a message may wait for a worker before it goes back; zero if only free workers may ask. */
    Duration patience();

    /** False while only free workers should ask, whatever the patience. */
    default boolean mayFetchAhead() {
        return true;
    }

    CompletableFuture<Void> close();
}
