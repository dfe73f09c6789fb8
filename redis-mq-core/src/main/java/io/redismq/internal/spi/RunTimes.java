package io.redismq.internal.spi;

/** Learns how long each of a listener's runs took, from its start until it had returned and was settled. */
@FunctionalInterface
public interface RunTimes {

    RunTimes IGNORED = (startedAt, endedAt) -> {};

    /** Called under the listener's lock for every run, so it must be quick. Times are {@link System#nanoTime()}s. */
    void ran(long startedAt, long endedAt);
}
