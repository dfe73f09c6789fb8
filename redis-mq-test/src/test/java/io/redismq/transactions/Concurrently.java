package io.redismq.transactions;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Starts threads together. */
final class Concurrently {
    private Concurrently() {}

    /** Gives each thread its number, waits for all, and throws if any did. */
    static void run(int threads, IntConsumer work) {
        var start = new Phaser(threads);
        CompletableFuture.allOf(IntStream.range(0, threads)
                        .mapToObj(number -> CompletableFuture.runAsync(
                                () -> {
                                    start.arriveAndAwaitAdvance();
                                    work.accept(number);
                                },
                                task -> new Thread(task).start()))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }
}
