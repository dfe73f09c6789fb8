package io.redismq.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The numbers, strings and nils of a reply, read in order. Nested arrays are flattened. */
public final class Reply {

    private final List<@Nullable Object> values = new ArrayList<>();
    private int position;

    void add(@Nullable Object value) {
        values.add(value);
    }

    public boolean hasNext() {
        return position < values.size();
    }

    public boolean nextIsNumber() {
        return values.get(position) instanceof Long;
    }

    public long number() {
        return (Long) requireNonNull(values.get(position++));
    }

    public boolean flag() {
        return number() != 0;
    }

    public byte @Nullable [] bytesOrNull() {
        return (byte[]) values.get(position++);
    }

    public byte[] bytes() {
        return requireNonNull(bytesOrNull());
    }

    public String text() {
        return new String(bytes(), UTF_8);
    }
}
