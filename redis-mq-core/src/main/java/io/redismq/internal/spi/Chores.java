package io.redismq.internal.spi;

/** Runs chores while the library is open. */
public interface Chores {

    /**
     * Runs the chore until the returned action is called.
     *
     * @param name what log lines call it
     */
    Runnable add(String name, Chore chore);
}
