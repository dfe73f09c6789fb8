package io.redismq.test;

import io.lettuce.core.RedisException;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for servers to reach a state. A refusal from Redis means "not yet". */
final class Poll {

    /** Long enough for a loaded build machine; only a failing test waits it out. */
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private Poll() {}

    static void until(String goal, BooleanSupplier reached) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        RedisException lastRefusal = null;
        while (System.nanoTime() - deadline < 0) {
            try {
                if (reached.getAsBoolean()) {
                    return;
                }
            } catch (RedisException e) {
                lastRefusal = e;
            }
            Unchecked.run(() -> Thread.sleep(25));
        }
        throw new IllegalStateException("Waited " + PATIENCE.toSeconds() + " s in vain until " + goal, lastRefusal);
    }
}
