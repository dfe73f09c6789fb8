package io.redismq.internal.send;

import io.redismq.SendException;
import io.redismq.SendException.Reason;
import io.redismq.internal.redis.Call;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Reply;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.RedisFailure;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Runs single scripts for a caller who waits, with a send's timeout, replicas and failures. */
public record DirectWrites(Redis redis, SendLimits limits) {

    private static final long RETRY_AFTER = Duration.ofMillis(50).toNanos();

    /** @throws SendException if Redis did not confirm the call */
    public Reply run(Call call) {
        long deadline = System.nanoTime() + limits.timeout().toNanos();
        while (true) {
            Duration left = Duration.ofNanos(deadline - System.nanoTime());
            CompletableFuture<Reply> reply = redis.write(call, limits.minReplicas(), left.dividedBy(2));
            if (!Futures.awaitEnd(reply, left)) {
                throw new SendException(Reason.UNKNOWN, "Redis did not confirm the write within send.timeout", null);
            }
            try {
                return Futures.await(reply);
            } catch (RedisFailure failure) {
                if (failure.fate() != RedisFailure.Fate.NOT_RUN || deadline - System.nanoTime() < 2 * RETRY_AFTER) {
                    throw new SendException(reasonFor(failure), String.valueOf(failure.getMessage()), failure);
                }
                LockSupport.parkNanos(RETRY_AFTER);
            }
        }
    }

    private static Reason reasonFor(RedisFailure failure) {
        return switch (failure.fate()) {
            case NOT_RUN -> Reason.UNAVAILABLE;
            case REJECTED -> Reason.REJECTED;
            case UNKNOWN -> Reason.UNKNOWN;
        };
    }
}
