package io.redismq.internal.spi;

import static java.util.concurrent.CompletableFuture.failedFuture;

import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** The few things that {@link CompletableFuture} leaves out. */
public final class Futures {

    private Futures() {}

    public static Throwable unwrap(Throwable thrown) {
        boolean wrapper = thrown instanceof CompletionException || thrown instanceof ExecutionException;
        return wrapper && thrown.getCause() != null ? unwrap(thrown.getCause()) : thrown;
    }

    public static CompletableFuture<Void> all(Collection<? extends CompletableFuture<?>> futures) {
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
    }

    /** Turns a throw into a failed future, so that callers have one way to fail. */
    public static <T> CompletableFuture<T> attempt(Supplier<CompletableFuture<T>> call) {
        try {
            return call.get();
        } catch (RuntimeException thrown) {
            return failedFuture(thrown);
        }
    }

    /** Waits for a future that has its own timeout, and throws what it failed with. */
    public static <T> T await(CompletableFuture<T> future) {
        try {
            return future.join();
        } catch (CompletionException wrapper) {
            throw unwrap(wrapper) instanceof RuntimeException cause ? cause : wrapper;
        }
    }

    /** Waits until the future ends, however it does, or the time passes. Returns whether it ended. */
    public static boolean awaitEnd(CompletableFuture<?> future, Duration limit) {
        try {
            future.get(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException ignored) {
            // The caller asks only whether it ended.
        }
        return future.isDone();
    }
}
