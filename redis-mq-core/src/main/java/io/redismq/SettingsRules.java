package io.redismq;

import io.redismq.QueueName.Kind;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Refuses settings that cannot work, naming the property and the fix. */
final class SettingsRules {

    private static final Pattern START = Pattern.compile("(?i)earliest|latest|\\d{1,19}(-\\d{1,19})?");
    private static final Duration MILLISECOND = Duration.ofMillis(1);
    // Keeps every deadline within the range of a nanosecond clock.
    private static final Duration CENTURY = Duration.ofDays(36_500);

    private final String subject;

    private SettingsRules(String subject) {
        this.subject = subject;
    }

    static List<QueueName> sources(String id, Kind kind, List<String> keys, @Nullable String group) {
        var rules = new SettingsRules("Listener '" + id + "'");
        rules.require(!keys.isEmpty(), "has no source", "Set one of list, stream or tasks");
        rules.require(keys.stream().noneMatch(String::isBlank), "has a blank source", "Name its key");
        rules.require(Set.copyOf(keys).size() == keys.size(), "names a source twice", "Name each once");
        rules.require(group == null || kind == Kind.STREAM, "has a group but reads no stream", "Remove group");
        rules.require(group == null || !group.isBlank(), "has a blank group", "Name the group");
        return keys.stream().map(key -> new QueueName(kind, key, group)).toList();
    }

    static ListenerSettings check(ListenerSettings settings) {
        var rules = new SettingsRules("Listener '" + settings.id() + "'");
        rules.checkRanges(settings);
        rules.checkCombinations(settings);
        return settings;
    }

    static DestinationSettings check(DestinationSettings settings) {
        var rules = new SettingsRules("Destination " + settings.queue());
        Kind kind = settings.queue().kind();
        rules.range("max-length", settings.maxLength(), 0, Long.MAX_VALUE);
        rules.range("capacity", settings.capacity(), 1, Long.MAX_VALUE);
        rules.range("partitions", settings.partitions(), 1, 1024);
        rules.atLeast("max-age", settings.maxAge(), MILLISECOND);
        rules.atLeast("dedup-window", settings.dedupWindow(), MILLISECOND);
        boolean retention = settings.maxLength() != null || settings.maxAge() != null;
        rules.require(
                kind == Kind.STREAM
                        || !(retention
                                || settings.deleteOnAck()
                                || !settings.groups().isEmpty()),
                "sets max-length, max-age, delete-on-ack or groups, which only streams have",
                "Remove them, or bound the backlog with capacity");
        rules.require(
                !(retention && settings.deleteOnAck()),
                "both keeps finished entries and deletes them",
                "Remove delete-on-ack, or max-length and max-age");
        rules.require(
                kind == Kind.LIST || settings.popFrom() == PopFrom.LEFT,
                "sets pop-from, which only lists have",
                "Remove pop-from");
        rules.require(
                settings.overflow() == DestinationSettings.Overflow.REFUSE || settings.capacity() != null,
                "sets overflow but has no capacity",
                "Set capacity");
        rules.require(
                kind != Kind.TASKS || (settings.partitions() == 1 && settings.capacity() == null),
                "is a task queue, which has no partitions or capacity",
                "Remove them");
        return settings;
    }

    private void checkRanges(ListenerSettings settings) {
        range("concurrency", settings.concurrency(), 1, 100_000);
        range("batch.max-size", settings.batch().maxSize(), 1, 100_000);
        range("retry.max-retries", settings.retry().maxRetries(), 0, Integer.MAX_VALUE);
        settings.weights().forEach(weight -> range("weights", weight, 1, 1_000_000));
        require(settings.retry().multiplier() >= 1, "has a retry.multiplier under 1", "Set it to 1 or more");
        atLeast("lease", settings.lease(), Duration.ofMillis(100));
        atLeast("handler-timeout", settings.handlerTimeout(), MILLISECOND);
        atLeast("retry.delay", settings.retry().delay(), Duration.ZERO);
        atLeast("retry.max-delay", settings.retry().maxDelay(), Duration.ZERO);
        atLeast("retry.max-age", settings.retry().maxAge(), MILLISECOND);
        atLeast("batch.max-wait", settings.batch().maxWait(), Duration.ZERO);
        atLeast("idempotency.retention", settings.idempotency().retention(), MILLISECOND);
        atLeast("foreign-claim-after", settings.stream().foreignClaimAfter(), MILLISECOND);
        ListenerSettings.RateLimit limit = settings.rateLimit();
        if (limit != null) {
            range("rate-limit", limit.permits(), 1, Integer.MAX_VALUE);
            atLeast("rate-limit period", limit.period(), MILLISECOND);
        }
        require(
                START.matcher(settings.stream().startFrom()).matches(),
                "has start-from '" + settings.stream().startFrom() + "'",
                "Use earliest, latest or an entry id such as 1700000000000-0");
    }

    private void checkCombinations(ListenerSettings settings) {
        QueueName first = settings.sources().get(0);
        boolean broadcast = settings.stream().broadcast();
        boolean guarded = settings.idempotency().key() != null;
        require(!broadcast || first.kind() == Kind.STREAM, "broadcasts but reads no stream", "Use a stream");
        require(
                first.kind() != Kind.STREAM || broadcast || first.group() != null,
                "reads a stream but has no group",
                "Set group, or broadcast: true if every instance needs each entry");
        require(!broadcast || first.group() == null, "has both a group and broadcast", "Remove one of them");
        require(
                !(broadcast && guarded),
                "has both broadcast and idempotency.key, so only one instance would get each entry",
                "Remove one of them");
        require(
                settings.popFrom() == null || first.kind() == Kind.LIST,
                "sets pop-from but reads no list",
                "Remove pop-from");
        require(
                !settings.ordered() || first.kind() != Kind.TASKS,
                "is ordered, but tasks run by their due time",
                "Remove ordered, or send delayed messages to a list or stream");
        require(
                settings.weights().isEmpty()
                        || settings.weights().size() == settings.sources().size(),
                "has " + settings.weights().size() + " weights for "
                        + settings.sources().size() + " sources",
                "Give each source one weight");
        require(
                !guarded
                        || settings.idempotency().store() != ListenerSettings.Store.JDBC
                        || settings.ack() == ListenerSettings.Ack.AUTO,
                "has ack: manual, but idempotency.store: jdbc commits when the listener returns",
                "Use ack: auto, or the Redis store");
    }

    private void range(String property, @Nullable Number value, long least, long most) {
        require(
                value == null || (value.longValue() >= least && value.longValue() <= most),
                "has " + property + " " + value,
                "Set it to " + least + (most >= Integer.MAX_VALUE ? " or more" : " to " + most));
    }

    private void atLeast(String property, @Nullable Duration value, Duration least) {
        require(
                value == null || (value.compareTo(least) >= 0 && value.compareTo(CENTURY) <= 0),
                "has " + property + " " + value,
                "Set it between " + least.toMillis() + "ms and 100 years, with a unit, such as 30s");
    }

    private void require(boolean holds, String problem, String fix) {
        if (!holds) {
            throw new MqConfigurationException(subject + " " + problem + ".", fix + ".");
        }
    }
}
