package io.redismq.internal.store;

import com.google.common.collect.Comparators;
import io.redismq.DestinationSettings;
import io.redismq.ListenerSettings;
import io.redismq.PopFrom;
import io.redismq.internal.redis.Keys;
import io.redismq.internal.redis.Request;
import io.redismq.internal.redis.Script;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Demand;
import io.redismq.internal.spi.Tokens;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one run of a listener tells the scripts about how it reads a shard. */
public final class Reading {

    // A broadcast reader that stays away this long, or for a lease if that is longer, stops holding entries back.
    private static final Duration LEAST_BROADCAST_GRACE = Duration.ofSeconds(3);

    // A whole number of the script's chunks.
    private static final int MOST_PENDING = 100;

    private final Shard shard;
    private final int mostPending;
    private final Duration lease;
    private final boolean broadcast;
    private final @Nullable String group;
    private final Request common;
    private volatile String start;

    public Reading(Shard shard, ListenerSettings listener, DestinationSettings destination, int maxMessageSize) {
        ListenerSettings.StreamReading stream = listener.stream();
        this.shard = shard;
        // Deleting on ack and counting the backlog both need every entry to be pending.
        this.mostPending =
                destination.deleteOnAck() || destination.capacity() != null ? Demand.MAX_COUNT : MOST_PENDING;
        this.lease = listener.lease();
        this.broadcast = stream.broadcast();
        this.group = broadcast
                ? shard.queue().group() + ":" + Tokens.next()
                : shard.queue().group();
        this.start = switch (broadcast ? "latest" : stream.startFrom().toLowerCase(Locale.ROOT)) {
            case "earliest" -> "0";
            case "latest" -> "$";
            default -> stream.startFrom();
        };
        common = new Request()
                .with("lease", lease)
                .with("maxSize", maxMessageSize)
                .with("ordered", listener.ordered())
                .with("right", Objects.requireNonNullElse(listener.popFrom(), destination.popFrom()) == PopFrom.RIGHT);
        if (shard.isStream()) {
            common.with("group", group)
                    .with("consumer", Objects.requireNonNullElse(stream.consumerName(), "redis-mq-" + Tokens.next()))
                    .with("foreignClaimAfter", stream.foreignClaimAfter())
                    .with("broadcast", broadcast ? grace() : null)
                    .with("mostPending", mostPending)
                    .with("declared", destination.groups())
                    .with("deleteOnAck", destination.deleteOnAck());
        }
    }

    Shard shard() {
        return shard;
    }

    Duration lease() {
        return lease;
    }

    /** How many entries of one fetch from a stream become pending. */
    int mostPending() {
        return shard.isStream() ? mostPending : 0;
    }

    /** How often the reader must show that it is alive; null if its group never expires. */
    @Nullable
    Duration heartbeat() {
        return broadcast ? grace().dividedBy(3) : null;
    }

    private Duration grace() {
        return Comparators.max(lease, LEAST_BROADCAST_GRACE);
    }

    Keys keys() {
        return shard.keys(group);
    }

    Request request() {
        return shard.isStream() ? common.copy().with("start", start) : common.copy();
    }

    /** The script for a consumer that stops. A broadcast reader takes its whole group with it. */
    Script farewell() {
        return broadcast ? Script.named("queue/drop-group") : Script.named("queue/leave", shard.source());
    }

    /** Notes where the group must start if it has to be made again, so that it misses nothing. */
    synchronized void advance(long fetchedAtMicros, List<Delivery> fresh) {
        if (!broadcast) {
            start = "0";
        } else if (!fresh.isEmpty()) {
            start = ((QueueDelivery) fresh.get(fresh.size() - 1)).stored().id();
        } else if (start.equals("$")) {
            start = Long.toString(fetchedAtMicros / 1000 - 1);
        }
    }
}
