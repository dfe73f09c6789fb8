package io.redismq.internal.feature.admin;

import io.redismq.QueueName;
import io.redismq.internal.redis.Call;
import io.redismq.internal.redis.Request;
import io.redismq.internal.redis.Script;
import io.redismq.internal.store.Shard;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where one group's messages are in one partition. A broadcast queue has, beside the place that owns its dead
 * letters, a guest place for each running reader.
 *
 * @param group the group's name in Redis
 * @param expected whether a group that Redis lacks will come, and find every entry waiting
 */
record Place(Shard shard, @Nullable String group, boolean right, boolean expected) {

    boolean isGuest() {
        return !Objects.equals(group, shard.queue().group());
    }

    Request request() {
        return new Request()
                .with("group", group)
                .with("right", right)
                .with("expected", expected)
                .with("guest", isGuest())
                .with("tasks", shard.queue().kind() == QueueName.Kind.TASKS);
    }

    /** A run of one of the admin scripts. */
    Call call(String script, Request request) {
        return Script.named("feature/admin/" + script).on(shard.keys(group), request);
    }

    /** A run of a script that looks into the list or stream. */
    Call inspect(String script, Request request) {
        String view = "feature/admin/view/" + shard.queue().kind().name().toLowerCase(Locale.ROOT);
        return Script.named("feature/admin/" + script, view).on(shard.keys(group), request);
    }
}
