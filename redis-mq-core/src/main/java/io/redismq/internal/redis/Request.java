package io.redismq.internal.redis;

import io.redismq.internal.spi.Micros;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A script's named arguments, which it sees as the table {@code request}. Times travel as microseconds. */
public final class Request {

    private final Map<String, Object> values = new HashMap<>();

    /** Null and false are left out, since Lua reads a missing name as both. */
    public Request with(String name, @Nullable Object value) {
        if (value instanceof Duration duration) {
            values.put(name, Micros.of(duration));
        } else if (value instanceof Instant instant) {
            values.put(name, Micros.of(instant));
        } else if (value != null && !Boolean.FALSE.equals(value)) {
            values.put(name, value);
        }
        return this;
    }

    public Request copy() {
        var copy = new Request();
        copy.values.putAll(values);
        return copy;
    }

    Map<String, Object> values() {
        return values;
    }
}
