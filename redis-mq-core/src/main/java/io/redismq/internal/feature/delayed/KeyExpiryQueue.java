package io.redismq.internal.feature.delayed;

import io.redismq.QueueName;
import io.redismq.internal.redis.KeyEvents;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.send.DirectWrites;
import io.redismq.internal.spi.Chores;
import io.redismq.internal.spi.Timers;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * Makes a task of each key {@code <prefix><code>:<value>} that has a TTL. Notifications and scans become {@link Notes},
 * the {@link KeyMirror} reads the noted keys into {@link Ledgers}, and a ledger queues a task when its TTL has ended.
 */
public final class KeyExpiryQueue {

    private final Redis redis;
    private final DirectWrites writes;
    private final TaskKeys keys;
    private final KeyEvents events;
    private final KeyMirror mirror;

    public KeyExpiryQueue(
            Redis redis,
            DirectWrites writes,
            Chores chores,
            Executor executor,
            Timers timers,
            int database,
            String prefix) {
        this.redis = redis;
        this.writes = writes;
        keys = new TaskKeys(prefix);
        var observer = new KeyObserver(keys);
        events = new KeyEvents(redis, executor, timers, database, prefix, observer);
        mirror = new KeyMirror(redis, keys, observer, events);
        chores.add("Subscribing to task keys", events);
        chores.add("Mirroring task keys", mirror);
    }

    /** Fails if the server cannot send the notifications. */
    public CompletableFuture<Void> firstContact() {
        return events.firstContact();
    }

    /** Fires the queue's tasks until the returned action is called, also those whose keys went unseen by this instance. */
    public Runnable serve(QueueName queue) {
        Integer code = TaskName.parseCode(queue.key());
        return code == null ? () -> {} : mirror.serve(code);
    }

    CodedTasks tasks(CodedTasks queued) {
        return new KeyedTasks(redis, keys, writes, queued);
    }
}
