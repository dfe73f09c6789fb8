package io.redismq;

/** The end of a list that holds its oldest message. */
public enum PopFrom {
    /** For producers that {@code RPUSH}. */
    LEFT,
    /** For producers that {@code LPUSH}. */
    RIGHT
}
