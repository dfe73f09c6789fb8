package io.redismq.internal.store;

import io.redismq.DestinationSettings;
import io.redismq.QueueName;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.spi.Chores;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** A list, stream or task queue that this instance uses: its shards, and the upkeep that goes with using it. */
public final class Destination {

    private static final long IDLE_AFTER = Duration.ofMinutes(1).toNanos();

    private final Redis redis;
    private final DestinationSettings settings;
    private final List<Shard> shards;
    private final Agreement bindingAgreement;
    private final Agreement sendersAgreement;
    private final List<Upkeep> upkeep;
    private final List<Runnable> stops = new CopyOnWriteArrayList<>();
    private volatile boolean kept;
    private volatile long usedAt = System.nanoTime();

    /** @param whenIdle called now and then while nothing needs this destination */
    Destination(Redis redis, DestinationSettings settings, boolean declared, Runnable whenIdle) {
        this.redis = redis;
        this.settings = settings;
        this.kept = declared;
        shards = Shard.of(settings.queue(), settings.partitions());
        bindingAgreement = new Agreement(redis, settings, true);
        sendersAgreement = declared ? bindingAgreement : new Agreement(redis, settings, false);
        upkeep = settings.queue().kind() == QueueName.Kind.TASKS
                ? List.of()
                : shards.stream()
                        .map(shard -> new Upkeep(redis, shard, settings, whenIdle))
                        .toList();
    }

    public DestinationSettings settings() {
        return settings;
    }

    /** One writer for each partition, in order. */
    public List<Writer> writers() {
        return settings.queue().kind() == QueueName.Kind.TASKS
                ? List.of(new TaskStore(redis, settings.queue()))
                : shards.stream()
                        .<Writer>map(shard -> new Appender(shard, settings))
                        .toList();
    }

    /** Must succeed before each batch is written. */
    public CompletableFuture<Void> beforeWriting() {
        usedAt = System.nanoTime();
        return sendersAgreement.check();
    }

    /** Must succeed before each fetch. */
    public CompletableFuture<Void> beforeReading() {
        return bindingAgreement.check();
    }

    /** Runs the action if the destination is dropped as idle. */
    public void onDrop(Runnable action) {
        stops.add(action);
    }

    void keep() {
        kept = true;
    }

    boolean isIdle() {
        return !kept
                && System.nanoTime() - usedAt > IDLE_AFTER
                && upkeep.stream().allMatch(Upkeep::isIdle);
    }

    void startUpkeep(Chores chores) {
        upkeep.forEach(chore -> onDrop(chores.add("Upkeep of " + settings.queue(), chore)));
    }

    void drop() {
        stops.forEach(Runnable::run);
    }
}
