package io.redismq.tasks;

import static io.redismq.support.Bed.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.SetArgs;
import io.lettuce.core.api.sync.RedisCommands;
import io.redismq.DelayedMessageQueue;
import io.redismq.ListenerSettings;
import io.redismq.setup.RedisMq;
import io.redismq.support.Inbox;
import io.redismq.support.Logs;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.data.redis.core.RedisCallback;

/** Keys that another program sets, changes and deletes. */
class KeyExpiryTest extends KeyExpiryBed {

    private final RedisServer server = bed.use(RedisServer.builder().database(3).start());
    private final RedisCommands<String, String> redis = server.commands();

    @Test
    void keysFireOnceAcrossTheFleet() {
        IntStream.range(0, 3).forEach(instance -> consumer());
        String[] values = values(300);

        for (int i = 0; i < values.length; i++) {
            set(values[i], ofMillis(1 + 3L * i));
        }

        fired.awaitOnly(values);
    }

    @Test
    void aKeyFiresWhenItsTtlEndsThoughRedisHasNotNoticedAndNeverBefore() {
        // Redis samples keys with a TTL, and among these it will not come upon the task.
        redis.eval("for i = 1, 200000 do redis.call('SET', 'cache:' .. i, '', 'EX', 3600) end", ScriptOutputType.VALUE);
        Inbox<String> inbox =
                Inbox.of(mirror(), ListenerSettings.builder("seven").tasks("7"));
        Map<String, Instant> ends = new HashMap<>();

        for (String value : values(50)) {
            Instant end = Instant.ofEpochMilli(System.currentTimeMillis() + SOON.toMillis() + 7L * ends.size());
            redis.set(key(value), "", SetArgs.Builder.pxAt(end));
            ends.put(value, end);
        }

        assertThat(inbox.awaitRuns(50)).allSatisfy(task -> {
            assertThat(task.payload()).isEqualTo(task.id());
            assertThat(task.sentAt()).as("queued").isAfterOrEqualTo(ends.get(task.id()));
        });
    }

    @Test
    void keysThatWereThereFirstAreFoundAmongManyOthersWithoutReadingThose() {
        redis.eval("for i = 1, 100000 do redis.call('SET', 'cache:' .. i, '', 'EX', 3600) end", ScriptOutputType.VALUE);
        String[] values = values(20);
        Stream.of(values).forEach(value -> set(value, ofHours(1)));

        mirror();

        awaitMirrored(values);
        assertThat(redis.info("commandstats"))
                .contains("cmdstat_pttl:calls=20,")
                .doesNotContain("cmdstat_keys");
    }

    @Test
    void aChangedTtlMovesTheTask() {
        consumer();
        set("later", SOON);
        set("sooner", ofHours(1));
        awaitMirrored("later", "sooner");

        redis.expire(key("later"), 3600);
        redis.pexpire(key("sooner"), SOON.toMillis());

        fired.awaitOnly("sooner");
        assertThat(mirrored("later")).isNotNull();
    }

    @Test
    void everyWayToEndAKeyOrItsTtlCancelsTheTask() {
        consumer();
        consumer();
        String[] values = {"del", "unlink", "getdel", "persist", "set", "rename", "move", "kept"};
        Stream.of(values).forEach(value -> set(value, SOON));
        awaitMirrored(values);

        redis.del(key("del"));
        redis.unlink(key("unlink"));
        redis.getdel(key("getdel"));
        redis.persist(key("persist"));
        redis.set(key("set"), "");
        redis.rename(key("rename"), "elsewhere");
        redis.move(key("move"), 4);

        fired.awaitOnly("kept");
        assertThat(values).allSatisfy(value -> assertThat(mirrored(value)).isNull());
    }

    @Test
    void aKeyThatIsDeletedAtOnceNeverFires() {
        consumer();
        consumer();

        for (String value : values(200)) {
            set(value, SOON);
            redis.del(key(value));
        }
        set("last", SOON);

        fired.awaitOnly("last");
    }

    @Test
    void aDeleteInTheLastMomentCancelsExactlyTheKeysThatItFound() {
        consumer();
        consumer();
        String[] values = values(200);
        long start = System.currentTimeMillis() + 1000;
        for (int i = 0; i < values.length; i++) {
            redis.set(key(values[i]), "", SetArgs.Builder.pxAt(start + 5L * i));
        }
        List<String> missed = new ArrayList<>();

        for (int i = 0; i < values.length; i++) {
            LockSupport.parkUntil(start + 5L * i + i % 5 - 2);
            if (redis.del(key(values[i])) == 0) {
                missed.add(values[i]);
            }
        }

        fired.awaitOnly(missed.toArray(String[]::new));
    }

    @Test
    void aRenamedKeyFiresUnderItsNewName() {
        consumer();
        set("old", SOON);
        redis.psetex("draft", SOON.toMillis(), "");
        awaitMirrored("old");

        redis.rename(key("old"), key("new"));
        redis.rename("draft", key("adopted"));

        fired.awaitOnly("new", "adopted");
    }

    @Test
    void aKeyOfAnyTypeBecomesATaskWhenItGetsATtl() {
        consumer();
        redis.set(key("string"), "");
        redis.hset(key("hash"), "field", "");
        redis.set(key("for ever"), "");

        redis.pexpire(key("string"), 200);
        redis.pexpire(key("hash"), 200);

        fired.awaitOnly("string", "hash");
    }

    @Test
    void aKeyThatIsGoneBeforeAnyoneCanReadItFiresOnceEachTime() {
        IntStream.range(0, 3).forEach(instance -> consumer());

        for (int round = 1; round <= 10; round++) {
            setAndOutlast("brief");
            int rounds = round;
            eventually(() -> assertThat(fired.values()).hasSize(rounds));
        }

        fired.awaitOnly(Collections.nCopies(10, "brief").toArray(String[]::new));
    }

    @Test
    void aKeyThatIsSetAgainAsItExpiresFiresForBothLives() {
        consumer();
        consumer();
        set("again", ofHours(1));
        awaitMirrored("again");

        redis.pexpire(key("again"), 1);
        eventually(() -> assertThat(
                        redis.set(key("again"), "", SetArgs.Builder.nx().px(SOON)))
                .isEqualTo("OK"));

        fired.awaitOnly("again");
        fired.awaitOnly("again", "again");
    }

    @Test
    void aHandlerMaySetItsOwnKeyAgain() {
        var runs = new AtomicInteger();
        var repeating = new Firings(7, value -> {
            if (runs.incrementAndGet() < 5) {
                set(value, ofMillis(20));
            }
            return 1;
        });
        repeating.on(mirror());
        repeating.on(mirror());

        set("x", ofMillis(20));

        repeating.awaitOnly("x", "x", "x", "x", "x");
    }

    @Test
    void anEvictedKeyStillFiresAtItsTime() {
        RedisMq mq = consumer();
        set("evicted", SOON);
        awaitMirrored("evicted");

        redis.configSet(Map.of("maxmemory-policy", "volatile-lru"));
        redis.configSet("maxmemory", "1");
        awaitGone("evicted");
        redis.configSet("maxmemory", "0");

        assertThat(redis.info("stats")).doesNotContain("evicted_keys:0");
        assertThat(mq.delayedMessages().getTaskTime(7, "evicted")).isPositive();
        fired.awaitOnly("evicted");
    }

    @Test
    void keysOfOtherDatabasesAndPrefixesAreNotTasks() {
        fired.on(bed.instance(builder -> builder.delayKeyspace("é[a]*:")));

        redis.psetex("éab:7:glob", 1, "");
        redis.psetex("TASK:7:default", 1, "");
        redis.select(0);
        redis.psetex("é[a]*:7:database", 1, "");
        redis.select(3);
        redis.psetex("é[a]*:7:mine", 300, "");

        fired.awaitOnly("mine");
    }

    @Test
    void valuesMayBeEmptyOrHoldColonsBracesAndAnyUnicode() {
        consumer();
        String[] values = {"", ":", "a:b:c", "{tag}", "订单 🎉", "\uFEFFmarked", "line\r\nbreak", "*"};

        Stream.of(values).forEach(value -> set(value, ofMillis(200)));

        fired.awaitOnly(values);
    }

    @Test
    void malformedKeysAreLoggedAndSkipped() {
        Logs logs = bed.closing(new Logs());
        redis.psetex("TASK:found\nby scan", 3_600_000, "");
        consumer();
        eventually(() -> assertThat(logs.containing("'TASK:found?by scan'")).isNotEmpty());

        Stream.of(
                        "TASK:7",
                        "TASK:007:zeros",
                        "TASK:seven:word",
                        "TASK:99999999999:wide",
                        "TASK::",
                        key("x".repeat(70_000)))
                .forEach(key -> redis.psetex(key, 50, ""));
        byte[] binary = key("?").getBytes(UTF_8);
        binary[binary.length - 1] = (byte) 0xff;
        bed.redis().execute((RedisCallback<Boolean>)
                connection -> connection.stringCommands().pSetEx(binary, 50, new byte[0]));
        set("sound", ofMillis(200));

        fired.awaitOnly("sound");
        assertThat(logs.containing("'TASK:007:zeros'"))
                .singleElement()
                .asString()
                .contains("WARN", "TASK:<code>:<value>");
    }

    @Test
    void aTaskWaitsForAnInstanceThatHandlesItsCode() {
        RedisMq other = new Firings(8).on(mirror());
        set("patient", ofMillis(50));
        eventually(() ->
                assertThat(other.template().tasks("7").remaining("patient")).contains(Duration.ZERO));

        fired.on(bed.instance());

        fired.awaitOnly("patient");
    }

    @Test
    void bothSidesSeeTheSameTasks() {
        DelayedMessageQueue queue = consumer().delayedMessages();

        queue.publishTask(7, "ours", 600);
        set("theirs", ofMinutes(15));

        assertThat(redis.ttl(key("ours"))).isBetween(570L, 600L);
        assertThat(queue.getTaskTime(7, "theirs")).isBetween(870L, 900L);
        assertThat(queue.deleteTask(7, "theirs")).isTrue();
        assertThat(redis.exists(key("theirs"))).isZero();
        redis.del(key("ours"));
        eventually(() -> assertThat(queue.getTaskTime(7, "ours")).isEqualTo(-2));
    }

    @Test
    void tasksFromBeforeTheModeWasOnCanBeSeenReplacedAndDeleted() {
        DelayedMessageQueue before = bed.instance().delayedMessages();
        before.publishTask(7, "replaced", 600);
        before.publishTask(7, "deleted", 600);
        DelayedMessageQueue queue = consumer().delayedMessages();

        assertThat(queue.getTaskTime(7, "deleted")).isBetween(570L, 600L);
        assertThat(queue.deleteTask(7, "deleted")).isTrue();
        queue.publishTask(7, "replaced", 0);

        fired.awaitOnly("replaced");
        assertThat(before.getTaskTime(7, "replaced")).isEqualTo(-2);
    }

    @Test
    void aBurstBeyondWhatIsHeldInMemoryIsFoundByAScan() {
        mirror();

        redis.eval(
                "for i = 1, 3000 do redis.call('SET', 'TASK:7:' .. string.rep('x', 2000) .. i, '', 'EX', 3600) end",
                ScriptOutputType.VALUE);

        eventually(() -> assertThat(redis.zcard(EXPIRIES)).isEqualTo(3000));
    }

    /** Another client's read cannot come between these commands, and the key expires among them. */
    private void setAndOutlast(String value) {
        redis.eval(
                "redis.call('SET', KEYS[1], '', 'PX', 1) for i = 1, 20000 do redis.call('TIME') end",
                ScriptOutputType.VALUE,
                key(value));
    }
}
