package io.redismq;

/** A message cannot become the listener's type. Its text says why, and must not quote the payload. */
public final class MessageDecodingException extends RedisMqException {

    private static final long serialVersionUID = 1L;

    public MessageDecodingException(String message) {
        super(message, null);
    }
}
