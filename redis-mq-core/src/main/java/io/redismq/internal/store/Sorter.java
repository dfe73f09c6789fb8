package io.redismq.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.redismq.internal.redis.Keys;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Request;
import io.redismq.internal.redis.Script;
import io.redismq.internal.spi.Delivery;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Moves an ordered queue's fresh messages into the lanes of their keys, which only a client can work out. */
final class Sorter {

    private final Redis redis;
    private final Reading reading;
    private final Keys keys;
    private final Script sort;
    private final Function<List<Delivery>, CompletableFuture<List<String>>> messageKeys;

    Sorter(Redis redis, Reading reading, Function<List<Delivery>, CompletableFuture<List<String>>> messageKeys) {
        this.redis = redis;
        this.reading = reading;
        this.messageKeys = messageKeys;
        keys = reading.keys();
        sort = Script.named("queue/sort", reading.shard().source());
    }

    /** Takes all the members of one lease. If it fails, the lease soon goes to the next fetch. */
    CompletableFuture<?> sort(List<Delivery> fresh) {
        return messageKeys.apply(fresh).thenCompose(lanes -> {
            QueueLease lease = ((QueueDelivery) fresh.get(0)).lease();
            List<byte[]> entries = new ArrayList<>(2 * fresh.size());
            for (int i = 0; i < fresh.size(); i++) {
                var delivery = (QueueDelivery) fresh.get(i);
                entries.add(delivery.field().getBytes(UTF_8));
                entries.add(delivery.stored().inLane(lanes.get(i)).toBytes());
            }
            Request request = reading.request()
                    .with("token", lease.token())
                    .with("keys", lanes)
                    .with("entryIds", lease.pendingIds());
            return redis.call(sort.on(keys, request, entries));
        });
    }
}
