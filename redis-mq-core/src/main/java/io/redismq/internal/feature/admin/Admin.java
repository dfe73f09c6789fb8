package io.redismq.internal.feature.admin;

import static com.google.common.base.Preconditions.checkArgument;

import io.redismq.DeadLetter;
import io.redismq.MqListenerRegistry;
import io.redismq.QueueName;
import io.redismq.QueueStatus;
import io.redismq.QueuedMessage;
import io.redismq.RedisMqAdmin;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Reply;
import io.redismq.internal.redis.Request;
import io.redismq.internal.spi.Chores;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.store.Destinations;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The admin API. Each call finds the queue's places, and runs a script in each. */
public final class Admin implements RedisMqAdmin {

    // What a record adds to a message that was within the limit: its head, its id and its key.
    private static final int RECORD_OVERHEAD = 4096;

    private final Redis redis;
    private final Executor callbacks;
    private final Directory directory;
    private final Browser browser;
    private final DeadLetters deadLetters;
    private final Groups groups;

    public Admin(
            Redis redis,
            MqListenerRegistry listeners,
            Destinations destinations,
            Chores chores,
            Executor callbacks,
            int maxMessageSize) {
        this.redis = redis;
        this.callbacks = callbacks;
        var local = new LocalQueues(listeners, destinations);
        var catalog = new Catalog(redis, local);
        directory = new Directory(redis, local, catalog);
        browser = new Browser(redis, maxMessageSize + RECORD_OVERHEAD);
        deadLetters = new DeadLetters(redis, directory, maxMessageSize + RECORD_OVERHEAD);
        groups = new Groups(redis, directory);
        chores.add("Announcing this instance's queues", catalog);
    }

    @Override
    public List<QueueName> queues() {
        return directory.queues();
    }

    @Override
    public List<QueueName> localQueues() {
        return directory.localQueues();
    }

    @Override
    public QueueStatus status(QueueName queue) {
        return Futures.await(count(queue));
    }

    @Override
    public CompletableFuture<QueueStatus> statusAsync(QueueName queue) {
        // The caller's callbacks must stay off the I/O thread.
        return count(queue).whenCompleteAsync((status, failure) -> {}, callbacks);
    }

    @Override
    public List<Consumer> consumers(QueueName queue) {
        return groups.consumers(queue);
    }

    @Override
    public Page browse(QueueName queue, QueuedMessage.State state, @Nullable String cursor, int limit) {
        return browser.browse(directory.places(queue), state, cursor, limit);
    }

    @Override
    public Optional<DeadLetter> deadLetter(QueueName queue, String id) {
        return deadLetters.find(consumed(queue), id);
    }

    @Override
    public boolean redrive(QueueName queue, String id) {
        return deadLetters.redrive(consumed(queue), id);
    }

    @Override
    public long redriveAll(QueueName queue) {
        return deadLetters.redriveAll(consumed(queue));
    }

    @Override
    public boolean deleteDeadLetter(QueueName queue, String id) {
        return deadLetters.delete(consumed(queue), id);
    }

    @Override
    public long deleteDeadLetters(QueueName queue) {
        return deadLetters.deleteAll(consumed(queue));
    }

    @Override
    public boolean runNow(QueueName queue, String id) {
        var request = new Request().with("id", id);
        return directory.places(consumed(queue)).stream()
                .anyMatch(place -> redis.await(place.call("run-now", request)).flag());
    }

    @Override
    public long runAllNow(QueueName queue) {
        return directory.places(queue).stream()
                .mapToLong(place -> makeDue(place, false) + makeDue(place, true))
                .sum();
    }

    @Override
    public void pause(QueueName queue) {
        setPaused(queue, true);
    }

    @Override
    public void resume(QueueName queue) {
        setPaused(queue, false);
    }

    @Override
    public void moveGroup(QueueName queue, String position) {
        groups.move(queue, position);
    }

    @Override
    public boolean deleteGroup(QueueName queue) {
        boolean existed = groups.delete(queue);
        if (status(queue).dead() == 0) {
            directory.catalog().forget(queue);
        }
        return existed;
    }

    private CompletableFuture<QueueStatus> count(QueueName queue) {
        return directory.locate(queue).thenCompose(places -> Census.take(redis, queue, places));
    }

    /** Messages may fail again as fast as they are made due, so there is a limit to how many are followed. */
    private long makeDue(Place place, boolean sends) {
        var request = new Request().with("sends", sends);
        long most = Long.MAX_VALUE;
        long total = 0;
        while (total < most) {
            Reply reply = redis.await(place.call("run-all-now", request));
            long left = reply.number();
            long moved = reply.number();
            most = moved == left ? 0 : Math.min(most, 2 * (total + left));
            total += moved;
            request.with("from", reply.number()).with("upTo", reply.number()).with("score", reply.number());
        }
        return total;
    }

    private void setPaused(QueueName queue, boolean paused) {
        var request = new Request().with("paused", paused);
        for (Place place : directory.places(consumed(queue))) {
            // A broadcast queue is paused reader by reader.
            if (place.isGuest() == Directory.isBroadcast(queue)) {
                redis.await(place.call("pause", request));
            }
        }
    }

    private static QueueName consumed(QueueName queue) {
        checkArgument(
                queue.kind() != QueueName.Kind.STREAM || queue.group() != null, "Name one of the groups of %s", queue);
        return queue;
    }
}
