package io.redismq.internal.feature.delayed;

import io.redismq.internal.redis.Call;
import io.redismq.internal.redis.Keys;
import io.redismq.internal.redis.Reply;
import io.redismq.internal.redis.Request;
import io.redismq.internal.redis.Script;
import java.time.Duration;

/**
 * What one look at a task's key found.
 *
 * @param time when, in microseconds by the clock of the key's node
 * @param ttl Redis's PTTL
 */
record KeyState(long time, long ttl) {

    private static final Script READ = Script.named("feature/delayed/key-read");
    private static final Script WRITE = Script.named("feature/delayed/key-write");
    private static final long ABSENT = -2;

    static Call read(Keys key) {
        return READ.on(key, new Request());
    }

    /** Its reply is the state afterwards. */
    static Call set(Keys key, Duration ttl) {
        return WRITE.on(key, new Request().with("millis", Math.max(1, ttl.toMillis())));
    }

    /** Its reply is the state before. */
    static Call delete(Keys key) {
        return WRITE.on(key, new Request());
    }

    static KeyState of(Reply reply) {
        return new KeyState(reply.number(), reply.number());
    }

    boolean isAbsent() {
        return ttl == ABSENT;
    }

    boolean isTask() {
        return ttl >= 0;
    }

    /** The start of this look's entry in a request to the ledger. */
    Request report(TaskName name) {
        return new Request().with("id", name.value()).with("time", time);
    }

    /** Redis keeps a key through the last millisecond of its TTL. */
    double expiry() {
        return (Math.floorDiv(time, 1000) + 1.0 + (double) ttl) * 1000;
    }
}
