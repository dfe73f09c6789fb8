package io.redismq;

import org.jspecify.annotations.Nullable;

/** The root of the library's exceptions. */
public class RedisMqException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    public RedisMqException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
