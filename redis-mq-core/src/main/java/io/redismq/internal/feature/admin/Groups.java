package io.redismq.internal.feature.admin;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Comparators;
import io.redismq.QueueName;
import io.redismq.RedisMqAdmin.Consumer;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;

/** Lists the consumers of a stream group, moves it and deletes it. */
record Groups(Redis redis, Directory directory) {

    private static final int NO_GROUP = 1;
    private static final int IN_THE_FUTURE = 2;

    List<Consumer> consumers(QueueName queue) {
        Map<String, Consumer> byName = new TreeMap<>();
        for (Place place : queue.group() == null ? List.<Place>of() : directory.places(queue)) {
            Reply reply = redis.await(place.call("consumers", place.request()));
            while (reply.hasNext()) {
                var consumer =
                        new Consumer(reply.text(), reply.number(), Duration.ofMillis(reply.number()), reply.flag());
                byName.merge(consumer.name(), consumer, Groups::merge);
            }
        }
        return List.copyOf(byName.values());
    }

    void move(QueueName queue, String position) {
        requireOrdinary(queue);
        String id = GroupPosition.toEntryId(position);
        boolean exists = checkThenRun(queue, (place, check) -> {
            long answer = redis.await(place.call(
                            "move-group", place.request().with("id", id).with("check", check)))
                    .number();
            checkArgument(answer != IN_THE_FUTURE, "The position %s lies in the future of %s", position, queue);
            return answer != NO_GROUP;
        });
        checkState(exists, "Redis has no %s", queue);
    }

    boolean delete(QueueName queue) {
        requireOrdinary(queue);
        checkState(
                !directory.local().destinations().settingsOf(queue).groups().contains(queue.group()),
                "The destination declares %s, and would create it again. Take it out of its groups first.",
                queue);
        return checkThenRun(queue, (place, check) -> {
            Reply reply = redis.await(place.call("delete-group", place.request().with("check", check)));
            if (!reply.nextIsNumber()) {
                throw new IllegalStateException(
                        "The consumer " + reply.text() + " of " + queue + " is alive. Stop its listener first.");
            }
            return reply.flag();
        });
    }

    /**
     * Looks at every partition before it changes any, so that a refusal leaves them alike.
     *
     * @param action is told whether only to look, and returns whether the partition has the group
     */
    private boolean checkThenRun(QueueName queue, BiPredicate<Place, Boolean> action) {
        List<Place> present = directory.places(queue).stream()
                .filter(place -> action.test(place, true))
                .toList();
        return present.stream().filter(place -> action.test(place, false)).count() > 0;
    }

    private static Consumer merge(Consumer a, Consumer b) {
        return new Consumer(
                a.name(), a.pending() + b.pending(), Comparators.min(a.idle(), b.idle()), a.alive() || b.alive());
    }

    private static void requireOrdinary(QueueName queue) {
        checkArgument(queue.group() != null, "Only a stream group can be moved or deleted, and %s is none", queue);
        checkArgument(!Directory.isBroadcast(queue), "The groups of broadcast readers come and go by themselves");
    }
}
