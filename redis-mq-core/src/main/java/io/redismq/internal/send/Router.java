package io.redismq.internal.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import io.redismq.SendException;
import io.redismq.SendException.Reason;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.spi.Envelope;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.Outgoing;
import io.redismq.internal.spi.RedisFailure;
import io.redismq.internal.spi.Sink;
import io.redismq.internal.spi.Timers;
import io.redismq.internal.store.Destination;
import io.redismq.internal.store.Destinations;
import io.redismq.internal.store.Writer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** The last sink: checks a write's size, picks its partition, and buffers it for that partition's next batch. */
public final class Router implements Sink {

    // Redis adds the due time to a delayed message.
    private static final int DELAY_OVERHEAD = 24;
    private static final int MAX_HEADERS = 200;

    private final Redis redis;
    private final Destinations destinations;
    private final SendLimits limits;
    private final Timers timers;
    private final SendBuffer buffer = new SendBuffer();
    private final Map<Destination, List<GroupCommit>> commits = new ConcurrentHashMap<>();
    private final AtomicInteger turn =
            new AtomicInteger(ThreadLocalRandom.current().nextInt());
    private volatile boolean closed;

    public Router(Redis redis, Destinations destinations, SendLimits limits, Timers timers) {
        this.redis = redis;
        this.destinations = destinations;
        this.limits = limits;
        this.timers = timers;
    }

    @Override
    public void write(Outgoing outgoing, Receipt receipt) {
        long deadline = System.nanoTime() + limits.timeout().toNanos();
        List<GroupCommit> partitions = partitionsOf(destinations.get(outgoing.queue()));
        GroupCommit partition = partitions.get(pick(outgoing.envelope(), partitions.size()));
        var pending = new Pending(outgoing, partition.encode(outgoing), receipt, deadline);
        String flaw = flaw(outgoing, pending.body());
        if (flaw != null) {
            pending.refuse(Reason.BAD_MESSAGE, flaw);
        } else if (closed) {
            pending.refuse(Reason.UNAVAILABLE, "redis-mq is closed");
        } else if (!buffer.take(pending.weight(), deadline)) {
            pending.refuse(Reason.UNAVAILABLE, "the send buffer stayed full");
        } else {
            partition.add(pending);
        }
    }

    /** Throws a {@link SendException} if the write could never be sent. Stores nothing. */
    public void check(Outgoing outgoing) {
        String flaw = flaw(
                outgoing,
                partitionsOf(destinations.get(outgoing.queue())).get(0).encode(outgoing));
        if (flaw != null) {
            throw new SendException(
                    Reason.BAD_MESSAGE, "A write to " + outgoing.queue() + " was refused: " + flaw, null);
        }
    }

    public void open() {
        closed = false;
    }

    /** Refuses new writes, and waits for the others to succeed or fail. */
    public void close() {
        closed = true;
        buffer.awaitEmpty(limits.timeout());
    }

    private @Nullable String flaw(Outgoing outgoing, byte[] body) {
        int size = body.length + (outgoing.isDelayed() ? DELAY_OVERHEAD : 0);
        if (size > limits.maxMessageSize()) {
            return "it has " + size + " bytes, over max-message-size (" + limits.maxMessageSize() + ")";
        }
        return outgoing.envelope().headers().size() > MAX_HEADERS
                ? "it has more than " + MAX_HEADERS + " headers"
                : null;
    }

    private List<GroupCommit> partitionsOf(Destination destination) {
        List<GroupCommit> known = commits.get(destination);
        if (known == null) {
            destination.onDrop(() -> commits.remove(destination));
            known = commits.computeIfAbsent(destination, this::openPartitions);
        }
        return known;
    }

    private List<GroupCommit> openPartitions(Destination destination) {
        Duration replicaWait = Comparators.min(limits.timeout().dividedBy(2), Duration.ofSeconds(2));
        Writer.Transport transport = call -> destination
                .beforeWriting()
                .exceptionally(Router::nothingWritten)
                .thenCompose(agreed -> redis.write(call, limits.minReplicas(), replicaWait));
        return destination.writers().stream()
                .map(writer -> new GroupCommit(writer, transport, buffer, timers))
                .toList();
    }

    /** Whatever became of the check, the batch behind it has not left. */
    private static Void nothingWritten(Throwable thrown) {
        if (Futures.unwrap(thrown) instanceof RedisFailure failure && failure.fate() == RedisFailure.Fate.UNKNOWN) {
            throw RedisFailure.outage(RedisFailure.Fate.NOT_RUN, String.valueOf(failure.getMessage()));
        }
        throw new CompletionException(thrown);
    }

    /** A message with only an id goes by that, so that a repeat meets the first. */
    private int pick(Envelope envelope, int partitions) {
        if (partitions == 1) {
            return 0;
        }
        String key = envelope.messageKey() != null ? envelope.messageKey() : envelope.id();
        if (key == null) {
            return Math.floorMod(turn.getAndIncrement(), partitions);
        }
        var checksum = new CRC32();
        checksum.update(key.getBytes(UTF_8));
        return (int) (checksum.getValue() % partitions);
    }
}
