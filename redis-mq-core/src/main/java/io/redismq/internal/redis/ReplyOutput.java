package io.redismq.internal.redis;

import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.CommandOutput;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Gathers any reply into a {@link Reply}, the same under RESP2 and RESP3. */
final class ReplyOutput extends CommandOutput<byte[], byte[], Reply> {

    ReplyOutput() {
        super(ByteArrayCodec.INSTANCE, new Reply());
    }

    @Override
    public void set(@Nullable ByteBuffer bytes) {
        output.add(bytes == null ? null : codec.decodeValue(bytes));
    }

    @Override
    public void set(long number) {
        output.add(number);
    }
}
