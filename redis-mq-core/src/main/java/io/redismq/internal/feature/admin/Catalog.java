package io.redismq.internal.feature.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.base.Strings;
import io.redismq.PopFrom;
import io.redismq.QueueName;
import io.redismq.internal.redis.Keys;
import io.redismq.internal.redis.Packer;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Reply;
import io.redismq.internal.redis.Request;
import io.redismq.internal.redis.Script;
import io.redismq.internal.redis.Unpacker;
import io.redismq.internal.spi.Chore;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.RedisFailure;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The queues that the fleet's instances listen to or declare, kept in one sorted set. Queues work without it, so a
 * Redis user who may not touch its key merely sees fewer of them.
 */
final class Catalog implements Chore {

    static final int MOST = 1000;

    private static final Logger log = LoggerFactory.getLogger(Catalog.class);
    private static final Script SCRIPT = Script.named("feature/admin/catalog");
    private static final Keys KEYS = new Keys("mq:queues");
    private static final Duration LOOK_EVERY = Duration.ofSeconds(1);
    private static final long RENEW_EVERY = Duration.ofMinutes(1).toNanos();

    private final Redis redis;
    private final LocalQueues local;
    private final AtomicBoolean refusalLogged = new AtomicBoolean();
    private volatile Map<QueueName, PopFrom> announced = Map.of();
    private volatile long announcedAt = System.nanoTime();

    Catalog(Redis redis, LocalQueues local) {
        this.redis = redis;
        this.local = local;
    }

    /** Announces this instance's queues when they change, and now and then in case Redis lost them. */
    @Override
    public CompletableFuture<Duration> pass() {
        Map<QueueName, PopFrom> queues = local.configured();
        long now = System.nanoTime();
        if (queues.isEmpty() || (queues.equals(announced) && now - announcedAt < RENEW_EVERY)) {
            return completedFuture(LOOK_EVERY);
        }
        List<byte[]> names = queues.entrySet().stream()
                .limit(MOST)
                .map(queue -> write(queue.getKey(), queue.getValue()))
                .toList();
        return call(new Request().with("add", names)).thenApply(reply -> {
            announced = queues;
            announcedAt = now;
            return LOOK_EVERY;
        });
    }

    CompletableFuture<Map<QueueName, PopFrom>> read() {
        return call(new Request()).thenApply(reply -> {
            Map<QueueName, PopFrom> queues = new HashMap<>();
            while (reply.hasNext()) {
                readInto(queues, reply.bytes());
            }
            return queues;
        });
    }

    void forget(QueueName group) {
        Futures.await(call(new Request().with("remove", List.of(write(group, PopFrom.LEFT)))));
    }

    private CompletableFuture<Reply> call(Request request) {
        return redis.call(SCRIPT.on(KEYS, request.with("most", MOST))).exceptionallyCompose(thrown -> {
            if (!(Futures.unwrap(thrown) instanceof RedisFailure failure) || RedisFailure.isOutage(failure)) {
                return failedFuture(thrown);
            }
            if (refusalLogged.compareAndSet(false, true)) {
                log.info(
                        "The key mq:queues cannot be used, so the list of queues lacks those of other applications. {}",
                        failure.getMessage());
            }
            return completedFuture(new Reply());
        });
    }

    private static byte[] write(QueueName queue, PopFrom popFrom) {
        PopFrom end = queue.kind() == QueueName.Kind.LIST ? popFrom : PopFrom.LEFT;
        return new Packer(64)
                .value(queue.kind().name())
                .value(queue.key())
                .value(Strings.nullToEmpty(queue.group()))
                .value(end.name())
                .toBytes();
    }

    private static void readInto(Map<QueueName, PopFrom> queues, byte[] name) {
        try {
            var in = new Unpacker(name);
            var queue = new QueueName(QueueName.Kind.valueOf(in.text()), in.text(), Strings.emptyToNull(in.text()));
            queues.put(queue, PopFrom.valueOf(in.text()));
        } catch (IllegalArgumentException | IndexOutOfBoundsException unknown) {
            log.debug("Skipped a member of mq:queues that this release cannot read");
        }
    }
}
