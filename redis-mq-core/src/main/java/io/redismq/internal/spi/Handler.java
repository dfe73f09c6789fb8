package io.redismq.internal.spi;

/** Runs messages on a worker. A throw is the same as {@link Run#fail}. */
@FunctionalInterface
public interface Handler {

    /** The run keeps its worker slot until this has returned and every delivery is settled. */
    void handle(Run run) throws Exception;
}
