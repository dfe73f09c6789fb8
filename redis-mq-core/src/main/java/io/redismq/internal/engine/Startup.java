package io.redismq.internal.engine;

import io.redismq.MqConfigurationException;
import io.redismq.internal.spi.Futures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Tells a server that is set up wrongly, which fails the start, from one that is away, which does not. */
public final class Startup {

    private Startup() {}

    /** Waits up to the limit for first contacts with Redis, and throws any configuration mistake they found. */
    public static void check(List<CompletableFuture<Void>> contacts, Duration limit) {
        Futures.awaitEnd(Futures.all(contacts), limit);
        for (CompletableFuture<Void> contact : contacts) {
            Throwable failure = contact.handle((done, thrown) -> thrown).getNow(null);
            if (failure != null && Futures.unwrap(failure) instanceof MqConfigurationException mistake) {
                throw mistake;
            }
        }
    }
}
