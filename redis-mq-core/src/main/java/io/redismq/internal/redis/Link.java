package io.redismq.internal.redis;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.redismq.MqConfigurationException;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.RedisFailure;
import io.redismq.internal.spi.RedisFailure.Fate;
import io.redismq.internal.spi.Timers;
import io.redismq.internal.spi.Traces;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The way to one node: a session, replaced when it ends. While the node is known to be away, callers fail at once
 * and the next attempt to connect runs in the background.
 */
final class Link {

    private static final Logger log = LoggerFactory.getLogger(Link.class);
    private static final long CONNECT_TIMEOUT = Duration.ofSeconds(3).toNanos();
    private static final long RETRY_AFTER = Duration.ofMillis(200).toNanos();

    private final String name;
    private final Supplier<CompletableFuture<Session>> connector;
    private final Timers timers;
    private @Nullable CompletableFuture<Session> current;
    private @Nullable RuntimeException away;
    private long failedAt;
    private int attempts;
    private boolean closed;

    Link(String name, Supplier<CompletableFuture<Session>> connector, Timers timers) {
        this.name = name;
        this.connector = connector;
        this.timers = timers;
    }

    synchronized CompletableFuture<Session> session() {
        if (closed) {
            return failedFuture(RedisFailure.outage(Fate.NOT_RUN, "redis-mq is closed"));
        }
        if (current == null && (away == null || System.nanoTime() - failedAt >= RETRY_AFTER)) {
            var attempt = new CompletableFuture<Session>();
            current = attempt;
            // Through the timer, so that nothing completes under this lock.
            timers.after(0, () -> connect(attempt));
        }
        return away != null ? failedFuture(away) : requireNonNull(current);
    }

    /** A connect that is under way ends its own session when it finds the link closed. */
    CompletableFuture<Void> close() {
        synchronized (this) {
            closed = true;
        }
        return drop("redis-mq is closed");
    }

    /** Ends the session, so that the next caller connects anew. */
    CompletableFuture<Void> drop(String reason) {
        Session last;
        synchronized (this) {
            last = connected();
        }
        return last == null ? completedFuture(null) : last.end(reason);
    }

    private void connect(CompletableFuture<Session> attempt) {
        // A slow connect still counts if it ends first, so slow networks work though callers stop waiting.
        Future<?> timeout =
                timers.after(CONNECT_TIMEOUT, () -> failed(attempt, new TimeoutException("no answer within 3 s")));
        Futures.attempt(connector).whenComplete((session, failure) -> {
            timeout.cancel(false);
            if (failure != null) {
                failed(attempt, Futures.unwrap(failure));
            } else if (adopt(session)) {
                session.ended().thenAccept(reason -> lost(session, reason));
                attempt.complete(session);
            } else {
                session.end("it is not needed");
                failed(attempt, new IllegalStateException("redis-mq is closed"));
            }
        });
    }

    private boolean adopt(Session session) {
        CompletableFuture<Session> waiting;
        synchronized (this) {
            if (closed || connected() != null) {
                return false;
            }
            if (attempts > 0) {
                log.info("Connected to Redis for {} again", name);
            }
            waiting = current;
            current = completedFuture(session);
            away = null;
            attempts = 0;
        }
        if (waiting != null) {
            waiting.complete(session);
        }
        return true;
    }

    private synchronized void lost(Session session, String reason) {
        if (connected() == session) {
            current = null;
            if (!closed) {
                log.warn("Lost Redis for {}, because {}; reconnecting", name, reason);
            }
        }
    }

    private void failed(CompletableFuture<Session> attempt, Throwable cause) {
        List<Throwable> chain = Traces.chain(cause);
        RuntimeException failure = cause instanceof MqConfigurationException mistake
                ? mistake
                : RedisFailure.outage(Fate.NOT_RUN, "Redis is out of reach: " + chain.get(chain.size() - 1));
        synchronized (this) {
            if (current == attempt) {
                current = null;
                away = failure;
                failedAt = System.nanoTime();
                if (attempts++ == 0 && !closed) {
                    log.warn("Cannot connect for {}, and will keep trying. {}", name, failure.getMessage());
                }
            }
        }
        attempt.completeExceptionally(failure);
    }

    private @Nullable Session connected() {
        return current == null ? null : current.getNow(null);
    }
}
