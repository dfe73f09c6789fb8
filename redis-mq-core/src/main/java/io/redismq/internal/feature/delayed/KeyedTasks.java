package io.redismq.internal.feature.delayed;

import io.redismq.SendException;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Request;
import io.redismq.internal.redis.Script;
import io.redismq.internal.send.DirectWrites;
import io.redismq.internal.spi.Micros;
import io.redismq.internal.store.TaskStore;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Keeps tasks as keys with a TTL. Each change goes to the ledger too, so that it needs no notification to last. */
record KeyedTasks(Redis redis, TaskKeys keys, DirectWrites writes, CodedTasks queued) implements CodedTasks {

    private static final Script OVERRULE = Script.named("feature/delayed/ledger-write");
    private static final Script REMAINING = Script.named("feature/delayed/ledger-remaining");
    private static final long TOO_EARLY = 2;

    @Override
    public void schedule(TaskName name, Duration delay) {
        if (!keys.fits(name)) {
            throw new SendException(
                    SendException.Reason.BAD_MESSAGE,
                    "The task was refused: its key has over " + TaskKeys.MAX_BYTES + " bytes",
                    null);
        }
        KeyState state = KeyState.of(writes.run(KeyState.set(keys.keyOf(name), delay)));
        overrule(name, state.report(name).with("expiry", state.expiry()));
    }

    @Override
    public boolean cancel(TaskName name) {
        KeyState before = KeyState.of(writes.run(KeyState.delete(keys.keyOf(name))));
        boolean prevented = overrule(name, before.report(name).with("absent", before.isAbsent()));
        return prevented || before.isTask();
    }

    @Override
    public Optional<Duration> remaining(TaskName name) {
        KeyState state = KeyState.of(redis.await(KeyState.read(keys.keyOf(name))));
        if (state.isTask()) {
            return Optional.of(Duration.ofMillis(state.ttl()));
        }
        // The key may have been evicted, or have expired with nobody there to fire it.
        long micros = state.isAbsent()
                ? redis.await(REMAINING.on(keys.ledgerOf(name.code()), state.report(name)))
                        .number()
                : -1;
        return micros >= 0 ? Optional.of(Micros.toDuration(micros)) : queued.remaining(name);
    }

    private boolean overrule(TaskName name, Request change) {
        long sureAt = System.nanoTime() + TaskStore.DOUBT.toNanos();
        try {
            while (true) {
                Request request =
                        change.copy().with("doubtFor", System.nanoTime() - sureAt < 0 ? TaskStore.DOUBT : null);
                long result = writes.run(OVERRULE.on(keys.ledgerOf(name.code()), request))
                        .number();
                if (result != TOO_EARLY) {
                    return result == 1;
                }
                LockSupport.parkNanos(TaskStore.ASK_AGAIN.toNanos());
            }
        } catch (SendException failure) {
            throw new SendException(
                    SendException.Reason.UNKNOWN,
                    "The task's key was changed, but that is not recorded yet. " + failure.getMessage(),
                    failure);
        }
    }
}
