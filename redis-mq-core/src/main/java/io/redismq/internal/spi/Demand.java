package io.redismq.internal.spi;

/**
 * What a listener has room for.
 *
 * @param startable how many of the messages can start at once
 * @param suspect asks for one message that may have killed a process, and nothing else
 */
public record Demand(int count, int startable, int bytes, boolean suspect) {

    /** The most messages in one script, which keeps Redis responsive and within Lua's limit on arguments. */
    public static final int MAX_COUNT = 1000;

    public Demand limitedTo(int count, int bytes) {
        return new Demand(count, startable, bytes, suspect);
    }
}
