package io.redismq.internal.engine;

import com.google.common.util.concurrent.MoreExecutors;
import io.redismq.internal.spi.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Owns one listener's state. Its actions run one at a time, on whichever thread brings the event, so a message
 * crosses no extra thread on its way in. They never block or run users' code.
 */
final class Coordinator {

    private static final Logger log = LoggerFactory.getLogger(Coordinator.class);

    private final Executor serial = MoreExecutors.newSequentialExecutor(MoreExecutors.directExecutor());
    private final AtomicBoolean stepQueued = new AtomicBoolean();
    private final Runnable step;

    /** @param step looks at the whole state and starts whatever is due */
    Coordinator(Runnable step) {
        this.step = reported(() -> {
            stepQueued.set(false);
            step.run();
        });
    }

    /** Asks for a step. Requests made before it starts share it. */
    void signal() {
        if (!stepQueued.get() && stepQueued.compareAndSet(false, true)) {
            serial.execute(step);
        }
    }

    /** Runs the action, then a step. */
    void run(Runnable action) {
        serial.execute(reported(action));
        signal();
    }

    /** Makes the call, and runs the action when it ends; its argument is the failure, or null. */
    void whenDone(Supplier<CompletableFuture<Void>> call, Consumer<@Nullable Throwable> action) {
        Futures.attempt(call)
                .whenComplete(
                        (done, thrown) -> run(() -> action.accept(thrown == null ? null : Futures.unwrap(thrown))));
    }

    private static Runnable reported(Runnable action) {
        return () -> {
            try {
                action.run();
            } catch (RuntimeException | Error bug) {
                log.error("A listener's coordinator failed", bug);
            }
        };
    }
}
