package io.redismq.internal.feature.admin;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import io.redismq.ListenerSettings;
import io.redismq.PopFrom;
import io.redismq.QueueName;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Request;
import io.redismq.internal.redis.Script;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.RedisFailure;
import io.redismq.internal.store.Shard;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the fleet's queues, and the places where each keeps its messages. */
record Directory(Redis redis, LocalQueues local, Catalog catalog) {

    private static final Script AGREE = Script.named("send/agree");
    private static final Script GROUPS = Script.named("feature/admin/groups");
    private static final Comparator<QueueName> BY_NAME = Comparator.comparing(QueueName::key)
            .thenComparing(QueueName::kind)
            .thenComparing(queue -> Strings.nullToEmpty(queue.group()));

    List<QueueName> localQueues() {
        return tidy(local.all());
    }

    List<QueueName> queues() {
        Set<QueueName> queues = local.all();
        queues.addAll(Futures.await(catalog.read()).keySet());
        List<CompletableFuture<List<QueueName>>> groups = queues.stream()
                .filter(queue -> queue.kind() == QueueName.Kind.STREAM)
                .map(QueueName::destination)
                .distinct()
                .map(this::groupsOf)
                .toList();
        groups.forEach(found -> queues.addAll(Futures.await(found)));
        return tidy(queues);
    }

    List<Place> places(QueueName queue) {
        return Futures.await(locate(queue));
    }

    CompletableFuture<List<Place>> locate(QueueName queue) {
        PopFrom configured = local.configured().get(queue);
        boolean expected = queue.group() == null || (configured != null && !isBroadcast(queue));
        CompletableFuture<PopFrom> end = configured != null || queue.kind() != QueueName.Kind.LIST
                ? completedFuture(Objects.requireNonNullElse(configured, PopFrom.LEFT))
                : catalog.read().thenApply(fleet -> fleet.getOrDefault(queue, PopFrom.LEFT));
        return shards(queue)
                .thenCombine(
                        end,
                        (shards, popFrom) -> shards.stream()
                                .map(shard ->
                                        withGuests(new Place(shard, queue.group(), popFrom == PopFrom.RIGHT, expected)))
                                .toList())
                .thenCompose(Directory::concatenate);
    }

    static boolean isBroadcast(QueueName queue) {
        return queue.group() != null && isBroadcast(queue.group());
    }

    private CompletableFuture<List<Place>> withGuests(Place owner) {
        if (!isBroadcast(owner.shard().queue())) {
            return completedFuture(List.of(owner));
        }
        return groupNames(owner.shard()).thenApply(groups -> {
            Stream<Place> guests = groups.stream()
                    .filter(group -> queueGroup(group).equals(owner.group()))
                    .map(group -> new Place(owner.shard(), group, false, false));
            return Stream.concat(Stream.of(owner), guests).toList();
        });
    }

    /** Redis knows the number of partitions, even of a queue that this instance has no settings for. */
    private CompletableFuture<List<Shard>> shards(QueueName queue) {
        Shard whole = Shard.whole(queue);
        if (queue.kind() == QueueName.Kind.TASKS) {
            return completedFuture(List.of(whole));
        }
        var request = new Request()
                .with("partitions", local.destinations().settingsOf(queue).partitions());
        return redis.call(AGREE.on(whole.keys(), request)).thenApply(reply -> Shard.of(queue, (int) reply.number()));
    }

    /** A stream that Redis refuses to show stays in the list, and its status says why. */
    private CompletableFuture<List<QueueName>> groupsOf(QueueName stream) {
        return shards(stream)
                .thenCompose(shards ->
                        concatenate(shards.stream().map(this::groupNames).toList()))
                .exceptionallyCompose(thrown -> RedisFailure.isOutage(Futures.unwrap(thrown))
                        ? failedFuture(thrown)
                        : completedFuture(List.of()))
                .thenApply(
                        groups -> Lists.transform(groups, group -> QueueName.stream(stream.key(), queueGroup(group))));
    }

    private CompletableFuture<List<String>> groupNames(Shard shard) {
        return redis.call(GROUPS.on(shard.keys(), new Request())).thenApply(reply -> {
            List<String> names = new ArrayList<>();
            while (reply.hasNext()) {
                names.add(reply.text());
            }
            return names;
        });
    }

    private static boolean isBroadcast(String group) {
        return group.startsWith(ListenerSettings.BROADCAST_GROUP_PREFIX);
    }

    /** Each broadcast reader has a group of its own: the queue's, and a token. */
    private static String queueGroup(String group) {
        return isBroadcast(group) ? group.substring(0, group.lastIndexOf(':')) : group;
    }

    private static List<QueueName> tidy(Set<QueueName> queues) {
        Set<QueueName> withGroups = queues.stream()
                .filter(queue -> queue.group() != null)
                .map(QueueName::destination)
                .collect(Collectors.toSet());
        return queues.stream()
                .filter(queue -> !withGroups.contains(queue))
                .sorted(BY_NAME)
                .toList();
    }

    private static <T> CompletableFuture<List<T>> concatenate(List<CompletableFuture<List<T>>> parts) {
        return Futures.all(parts)
                .thenApply(done ->
                        parts.stream().flatMap(part -> part.join().stream()).toList());
    }
}
