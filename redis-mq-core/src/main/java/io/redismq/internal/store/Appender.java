package io.redismq.internal.store;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.redismq.DestinationSettings;
import io.redismq.PopFrom;
import io.redismq.SendResult;
import io.redismq.SendResult.Status;
import io.redismq.internal.redis.Call;
import io.redismq.internal.redis.Keys;
import io.redismq.internal.redis.Packer;
import io.redismq.internal.redis.Reply;
import io.redismq.internal.redis.Request;
import io.redismq.internal.redis.Script;
import io.redismq.internal.spi.Envelope;
import io.redismq.internal.spi.Outgoing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Appends to a list or stream, now or after a delay. */
final class Appender implements Writer {

    private static final SendResult STORED = new SendResult(null, Status.STORED);

    private static final Script ADD_PAYLOADS = Script.named("send/add-payloads");

    private final Shard shard;
    private final DestinationSettings settings;
    private final boolean right;
    private final Keys keys;
    private final Script append;

    Appender(Shard shard, DestinationSettings settings) {
        this.shard = shard;
        this.settings = settings;
        right = settings.popFrom() == PopFrom.RIGHT;
        keys = shard.keys();
        append = Script.named("send/append", shard.isStream() ? "sink/stream" : "sink/list");
    }

    @Override
    public byte[] encode(Outgoing outgoing) {
        return shard.isStream()
                ? Wire.toEntry(outgoing.envelope(), outgoing.isDelayed())
                : Wire.toElement(outgoing.envelope(), outgoing.isDelayed());
    }

    @Override
    public CompletableFuture<List<@Nullable SendResult>> write(List<? extends Write> batch, Transport transport) {

        boolean conditional = false;
        boolean bare = true;
        for (Write write : batch) {
            Envelope envelope = write.outgoing().envelope();
            conditional |= envelope.id() != null || write.outgoing().isDelayed();
            bare &= envelope.isBare() && envelope.payload() != null;
        }
        List<byte[]> bodies = Lists.transform(batch, Write::body);
        boolean unchecked = !conditional && settings.capacity() == null;
        if (unchecked && !shard.isStream()) {
            return transport
                    .send(new Call.Plain(right ? "LPUSH" : "RPUSH", keys, bodies))
                    .thenApply(length -> Collections.<@Nullable SendResult>nCopies(batch.size(), STORED));
        }
        Call call = unchecked && bare
                ? ADD_PAYLOADS.on(
                        keys,
                        new Request(),
                        Lists.transform(
                                batch,
                                write -> requireNonNull(
                                        write.outgoing().envelope().payload())))
                : append.on(keys, request(batch, bodies, conditional));
        return transport.send(call).thenApply(reply -> results(batch, reply));
    }

    private Request request(List<? extends Write> batch, List<byte[]> bodies, boolean conditional) {
        return new Request()
                .with("bodies", shard.isStream() ? Lists.transform(bodies, Packer.Packed::new) : bodies)
                .with("options", conditional ? Lists.transform(batch, write -> options(write.outgoing())) : null)
                .with("window", settings.dedupWindow())
                .with("capacity", settings.capacity())
                .with("dropOldest", settings.overflow() == DestinationSettings.Overflow.DROP_OLDEST)
                .with("right", right);
    }

    private static Request options(Outgoing outgoing) {
        return new Request()
                .with("id", outgoing.envelope().id())
                .with("delay", outgoing.delay())
                .with("at", outgoing.dueAt());
    }

    private static List<@Nullable SendResult> results(List<? extends Write> batch, Reply reply) {
        List<@Nullable SendResult> results = new ArrayList<>(batch.size());
        for (Write write : batch) {
            String id = write.outgoing().envelope().id();
            if (reply.nextIsNumber()) {
                long code = reply.number();
                results.add(code == 2 ? null : new SendResult(id, code == 0 ? Status.STORED : Status.DUPLICATE));
            } else {
                results.add(new SendResult(Objects.requireNonNullElse(id, reply.text()), Status.STORED));
            }
        }
        return results;
    }
}
