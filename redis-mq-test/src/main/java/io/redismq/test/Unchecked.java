package io.redismq.test;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.GeneralSecurityException;

/** Keeps checked exceptions out of the API: a test can do nothing about them but fail. */
final class Unchecked {

    interface Computation<T> {
        T get() throws IOException, InterruptedException, GeneralSecurityException;
    }

    interface Action {
        void run() throws IOException, InterruptedException;
    }

    private Unchecked() {}

    static <T> T get(Computation<T> computation) {
        try {
            return computation.get();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted", e);
        }
    }

    static void run(Action action) {
        get(() -> {
            action.run();
            return true;
        });
    }
}
