package io.redismq.spring.endpoint;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import io.redismq.QueueName;
import io.redismq.RedisMqAdmin;
import java.security.Principal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a write to the endpoint can do. One message and all of them are separate, so a lost id deletes nothing. */
enum Action {
    PAUSE,
    RESUME,
    REDRIVE,
    REDRIVE_ALL,
    DELETE,
    DELETE_ALL,
    RUN_NOW,
    RUN_ALL_NOW,
    MOVE_GROUP,
    DELETE_GROUP;

    private static final Logger log = LoggerFactory.getLogger(RedisMqEndpoint.class);

    /** Returns how many things it changed, and logs who did it. */
    long run(
            RedisMqAdmin admin,
            QueueName queue,
            @Nullable String id,
            @Nullable String position,
            @Nullable Principal user) {
        checkArgument(id == null || this == REDRIVE || this == DELETE || this == RUN_NOW, "This action takes no id");
        long count = switch (this) {
            case PAUSE -> once(() -> admin.pause(queue));
            case RESUME -> once(() -> admin.resume(queue));
            case REDRIVE -> admin.redrive(queue, given(id, "id")) ? 1 : 0;
            case REDRIVE_ALL -> admin.redriveAll(queue);
            case DELETE -> admin.deleteDeadLetter(queue, given(id, "id")) ? 1 : 0;
            case DELETE_ALL -> admin.deleteDeadLetters(queue);
            case RUN_NOW -> admin.runNow(queue, given(id, "id")) ? 1 : 0;
            case RUN_ALL_NOW -> admin.runAllNow(queue);
            case MOVE_GROUP -> once(() -> admin.moveGroup(queue, given(position, "position")));
            case DELETE_GROUP -> admin.deleteGroup(queue) ? 1 : 0;
        };
        log.info(
                "{} on {} by {} changed {}",
                this,
                oneLine(queue),
                user == null ? "an anonymous user" : oneLine(user.getName()),
                count);
        return count;
    }

    private static long once(Runnable change) {
        change.run();
        return 1;
    }

    private static String given(@Nullable String value, String name) {
        checkArgument(!Strings.isNullOrEmpty(value), "This action needs '%s'", name);
        return requireNonNull(value);
    }

    private static String oneLine(Object text) {
        return String.valueOf(text).replaceAll("\\p{Cntrl}", "?");
    }
}
