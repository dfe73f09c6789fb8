package io.redismq.internal.store;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.redismq.DestinationSettings;
import io.redismq.MqConfigurationException;
import io.redismq.QueueName;
import io.redismq.internal.redis.Keys;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Request;
import io.redismq.internal.redis.Script;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Checks once that this instance spreads a destination over as many partitions as the rest of the fleet. */
final class Agreement {

    private static final Script AGREE = Script.named("send/agree");

    private final Redis redis;
    private final DestinationSettings settings;
    private final boolean binding;
    private volatile @Nullable CompletableFuture<Void> check;

    /** @param binding whether the number is recorded; a mere sender records none, since its keys may be countless */
    Agreement(Redis redis, DestinationSettings settings, boolean binding) {
        this.redis = redis;
        this.settings = settings;
        this.binding = binding;
        check = settings.queue().kind() == QueueName.Kind.TASKS ? completedFuture(null) : null;
    }

    CompletableFuture<Void> check() {
        CompletableFuture<Void> last = check;
        if (last == null || last.isCompletedExceptionally()) {
            Keys keys = Shard.whole(settings.queue()).keys();
            var request =
                    new Request().with("partitions", settings.partitions()).with("record", binding);
            last = redis.call(AGREE.on(keys, request)).thenAccept(reply -> compare(reply.number(), keys));
            check = last;
        }
        return last;
    }

    private void compare(long agreed, Keys keys) {
        if (agreed != settings.partitions()) {
            throw new MqConfigurationException(
                    "This instance gives " + settings.queue() + " " + settings.partitions()
                            + " partitions, but in Redis it has " + agreed + ".",
                    "Set partitions to " + agreed + " under redis-mq.destinations. To change the number, drain the"
                            + " queue, stop its instances, delete its emptied keys and run: HDEL "
                            + keys.name("info") + " partitions");
        }
    }
}
