package io.redismq.internal.listener;

import io.redismq.ListenerSettings;
import io.redismq.QueueName;
import io.redismq.internal.spi.Delivery;
import java.util.Locale;

/** Finds the idempotency key and scope of one listener's messages, for whichever store keeps them. */
public record IdempotencyKeys(ListenerSettings.Idempotency settings, MessageExpression key, MessageReader reader) {

    /** @throws MessageDecodingException if the message must be a dead letter */
    public String keyOf(Delivery delivery) {
        return key.require(reader.preview(delivery));
    }

    /** The key's length keeps a key with colons apart from a group with colons. */
    public String scopeOf(QueueName queue) {
        if (settings.scope() != null) {
            return settings.scope();
        }
        String source = queue.kind().name().toLowerCase(Locale.ROOT) + ":" + queue.key();
        return queue.group() == null
                ? source
                : source + ":" + queue.group() + ":" + queue.key().length();
    }
}
