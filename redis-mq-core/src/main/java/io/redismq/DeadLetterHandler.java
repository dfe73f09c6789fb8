package io.redismq;

/** Told of each dead letter that this instance makes, once Redis has it. Exceptions are logged and ignored. */
@FunctionalInterface
public interface DeadLetterHandler {

    void onDeadLetter(DeadLetter letter) throws Exception;
}
