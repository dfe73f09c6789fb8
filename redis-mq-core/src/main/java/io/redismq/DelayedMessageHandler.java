package io.redismq;

/** Runs the tasks of one code of the {@link DelayedMessageQueue}. */
public interface DelayedMessageHandler {

    /** The code whose tasks this handles. An instance has at most one handler for each. */
    int getCode();

    /** Returns a number above 0 for success. Any other number, or a throw, is retried like any failed message. */
    int handle(String value);
}
