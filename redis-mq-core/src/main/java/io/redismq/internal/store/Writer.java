package io.redismq.internal.store;

import io.redismq.SendResult;
import io.redismq.internal.redis.Call;
import io.redismq.internal.redis.Reply;
import io.redismq.internal.spi.Outgoing;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Stores batches of writes in one shard. */
public interface Writer {

    /** A write with its body in the stored form. */
    interface Write {
        Outgoing outgoing();

        byte[] body();
    }

    /** How a batch reaches Redis. */
    @FunctionalInterface
    interface Transport {
        CompletableFuture<Reply> send(Call call);
    }

    /** The stored form of the write's body. */
    byte[] encode(Outgoing outgoing);

    /** Takes writes of one verb. A result is null where the destination was over its capacity. */
    CompletableFuture<List<@Nullable SendResult>> write(List<? extends Write> batch, Transport transport);
}
