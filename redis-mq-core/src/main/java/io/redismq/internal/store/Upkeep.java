package io.redismq.internal.store;

import com.google.common.collect.Comparators;
import io.redismq.DestinationSettings;
import io.redismq.PopFrom;
import io.redismq.internal.redis.Call;
import io.redismq.internal.redis.Doorbell;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Reply;
import io.redismq.internal.redis.Request;
import io.redismq.internal.redis.Script;
import io.redismq.internal.spi.Chore;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.Micros;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Looks after one shard of a list or stream: delivers delayed sends, forgets old ids, and trims. */
final class Upkeep implements Chore {

    private static final Duration LIST_POLL = Duration.ofSeconds(5);
    private static final Duration STREAM_POLL = Duration.ofMillis(1500);
    private static final Script DROP_GROUP = Script.named("queue/drop-group");

    private final Redis redis;
    private final Shard shard;
    private final Call pass;
    private final Doorbell bell;
    private final Runnable whenIdle;
    private volatile Runnable wake = () -> {};
    private volatile boolean idle;

    /** @param whenIdle called after each pass that leaves nothing waiting */
    Upkeep(Redis redis, Shard shard, DestinationSettings settings, Runnable whenIdle) {
        this.redis = redis;
        this.shard = shard;
        this.whenIdle = whenIdle;
        Request request = new Request()
                .with("right", settings.popFrom() == PopFrom.RIGHT)
                .with("declared", settings.groups())
                .with("maxLength", settings.maxLength())
                .with("maxAge", settings.maxAge())
                .with("deleteOnAck", settings.deleteOnAck());
        pass = Script.named("send/upkeep", shard.isStream() ? "sink/stream-retention" : "sink/list")
                .on(shard.keys(), request);
        bell = new Doorbell(List.of(pass.keys().name("info")), () -> wake.run());
    }

    @Override
    public void open(Runnable wake) {
        this.wake = wake;
    }

    @Override
    public CompletableFuture<Duration> pass() {
        return redis.call(pass, bell).thenCompose(reply -> {
            long waitMicros = reply.number();
            idle = !reply.flag() && waitMicros < 0;
            List<CompletableFuture<Reply>> drops = new ArrayList<>();
            while (reply.hasNext()) {
                String group = reply.text();
                var request = new Request().with("group", group).with("ifExpired", true);
                drops.add(redis.call(DROP_GROUP.on(shard.keys(group), request)));
            }
            if (idle) {
                whenIdle.run();
            }
            var poll = Duration.ofNanos(bell.pollNanos(false, shard.isStream() ? STREAM_POLL : LIST_POLL));
            return Futures.all(drops)
                    .thenApply(dropped -> waitMicros < 0 ? poll : Comparators.min(poll, Micros.toDuration(waitMicros)));
        });
    }

    @Override
    public void close() {
        bell.close();
    }

    boolean isIdle() {
        return idle;
    }
}
