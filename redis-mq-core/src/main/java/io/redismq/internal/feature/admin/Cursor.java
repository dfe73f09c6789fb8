package io.redismq.internal.feature.admin;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.io.BaseEncoding;
import io.redismq.QueuedMessage;
import io.redismq.internal.redis.Packer;
import io.redismq.internal.redis.Unpacker;
import java.util.ArrayList;
import java.util.List;

/**
 * Where a page ends.
 *
 * @param part counts through the sections of each place in turn
 * @param position the script's own bookmark within that section; empty at its start
 */
record Cursor(int part, List<byte[]> position) {

    static final Cursor START = new Cursor(0, List.of());

    private static final BaseEncoding ENCODING = BaseEncoding.base64Url().omitPadding();

    /** The state is part of the text, since a position means nothing in another. */
    static Cursor parse(String text, QueuedMessage.State state) {
        try {
            var in = new Unpacker(ENCODING.decode(text));
            checkArgument(in.text().equals(state.name()));
            int part = Integer.parseInt(in.text());
            List<byte[]> position = new ArrayList<>();
            for (int left = in.array(); left > 0; left--) {
                position.add(in.string());
            }
            checkArgument(part >= 0 && !in.hasNext());
            return new Cursor(part, position);
        } catch (IllegalArgumentException | IndexOutOfBoundsException broken) {
            throw new IllegalArgumentException(
                    "The cursor does not come from a page of " + state + " messages", broken);
        }
    }

    String format(QueuedMessage.State state) {
        return ENCODING.encode(new Packer(64)
                .value(state.name())
                .value(Integer.toString(part))
                .value(position)
                .toBytes());
    }

    Cursor nextPart() {
        return new Cursor(part + 1, List.of());
    }
}
