package io.redismq.tasks;

import static io.redismq.support.Bed.eventually;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.KillArgs;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.protocol.ProtocolVersion;
import io.redismq.DelayedMessageQueue;
import io.redismq.MqConfigurationException;
import io.redismq.SendException;
import io.redismq.setup.RedisMq;
import io.redismq.support.Deployments;
import io.redismq.test.FaultProxy;
import io.redismq.test.RedisDeployment;
import io.redismq.test.RedisServer;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The key-expiry queue through downtime, restarts, dead connections and restricted servers. */
class KeyExpiryOutageTest extends KeyExpiryBed {

    private static final String FLAGS = "notify-keyspace-events";

    @Test
    void aMirroredKeyFiresThoughEveryInstanceWasDownWhenItExpired() {
        bed.use(RedisServer.start());
        RedisMq first = mirror();
        set("theirs", SOON);
        awaitMirrored("theirs");
        first.delayedMessages().publishTask(7, "ours", 2);
        first.close();
        awaitGone("theirs");
        awaitGone("ours");

        consumer();
        consumer();

        fired.awaitOnly("theirs", "ours");
    }

    @Test
    void whatChangedWhileEveryInstanceWasDownIsCheckedBeforeFiring() {
        RedisCommands<String, String> redis = bed.use(RedisServer.start()).commands();
        RedisMq first = mirror();
        String[] values = {"extended", "persisted", "deleted"};
        Stream.of(values).forEach(value -> set(value, SOON));
        set("shortened", ofHours(1));
        set("clock", SOON);
        awaitMirrored("extended", "persisted", "deleted", "shortened", "clock");
        first.close();

        redis.expire(key("extended"), 3600);
        redis.persist(key("persisted"));
        redis.del(key("deleted"));
        set("came and went", ofMillis(1));
        awaitGone("clock");
        redis.pexpire(key("shortened"), SOON.toMillis());
        consumer();

        // Nothing tells a key that was deleted unseen from one that expired.
        fired.awaitOnly("clock", "shortened", "deleted");
    }

    @Test
    void anInstanceThatLagsDoesNotFireAgainWhatAnotherHasFired() {
        RedisServer server = bed.use(RedisServer.start());
        FaultProxy slow = bed.closing(FaultProxy.to(server));
        RedisMq lagging = bed.closing(
                RedisMq.builder(slow.connectionFactory()).delayKeyspace("TASK:").build());
        lagging.start();
        RedisMq quick = consumer();
        slow.delay(ofMillis(150));

        set("brief", ofMillis(1));
        set("read alive", ofMillis(600));
        fired.awaitOnly("brief", "read alive");
        quick.close();
        consumerWithoutMirror();

        awaitCaughtUp();
        fired.awaitOnly("brief", "read alive");
    }

    @Test
    void missingFlagsAreAddedAndAgainAfterARestart() {
        RedisServer server =
                bed.use(RedisServer.builder().appendOnly().config(FLAGS, "El").start());
        consumer();
        assertThat(flagsOf(server)).contains("E", "l", "K", "g", "$", "x").hasSize(6);
        set("before", SOON);
        awaitMirrored("before");

        server.kill();
        server.restart();

        eventually(() -> assertThat(flagsOf(server)).contains("E", "l", "K", "g", "$", "x"));
        set("after", SOON);
        fired.awaitOnly("before", "after");
    }

    @Test
    void flagsThatSomeoneOverwritesAreAddedAgain() {
        RedisServer server = bed.use(RedisServer.start());
        consumer();

        server.commands().configSet(FLAGS, "Eh");
        set("unannounced", ofHours(1));

        awaitMirrored("unannounced");
        assertThat(flagsOf(server)).contains("E", "h", "K", "g", "$", "x");
    }

    @Test
    void aSubscriptionThatIsKilledIsMadeAgain() {
        RedisServer server = bed.use(RedisServer.start());
        consumer();

        assertThat(server.commands().clientKill(KillArgs.Builder.typePubsub())).isOne();
        set("in the gap", SOON);

        fired.awaitOnly("in the gap");
    }

    @Test
    void aSubscriptionThatFallsSilentIsMadeAgain() {
        RedisServer server = bed.closing(RedisServer.start());
        FaultProxy proxy = bed.use(FaultProxy.to(server));
        consumer();

        proxy.stallExisting();
        server.commands().setex(key("unheard"), 3600, "");

        eventually(() -> assertThat(server.commands().zcard(EXPIRIES)).isOne());
        server.commands().pexpire(key("unheard"), 1);
        fired.awaitOnly("unheard");
    }

    @Test
    void anInstanceStartsWhileRedisIsDownAndCatchesUp() {
        RedisServer server = bed.use(RedisServer.start());
        server.stop();
        consumer();

        server.restart();
        server.commands().psetex(key("late"), SOON.toMillis(), "");

        fired.awaitOnly("late");
    }

    @Test
    void anInstanceFollowsKeysAgainAfterItWasClosedAndStarted() {
        RedisServer server = bed.use(RedisServer.start());
        RedisMq mq = consumer();

        mq.close();
        eventually(() -> assertThat(server.commands().pubsubNumpat()).isZero());
        mq.start();
        set("reopened", ofMillis(1));

        fired.awaitOnly("reopened");
    }

    @Test
    void whereConfigIsDeniedFlagsThatAreOnAreEnough() {
        bed.use(restricted("&*", "-config").config(FLAGS, "KA").start());
        consumer();

        set("managed", ofMillis(1));

        fired.awaitOnly("managed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "Ex", "Kg$", "K$x", "Kgx"})
    void whereConfigIsDeniedMissingFlagsFailTheStartWithTheSettingToMake(String flags) {
        RedisServer.Builder server = restricted("&*", "-config");
        bed.use((flags.isEmpty() ? server : server.config(FLAGS, flags)).start());

        assertThatThrownBy(this::mirror)
                .isInstanceOf(MqConfigurationException.class)
                .hasMessageContaining("'notify-keyspace-events Kg$x'");
    }

    @Test
    void theDocumentedAclRulesAreEnough() {
        String rules = "~* " + Deployments.LEAST_ACL
                + " allchannels +subscribe +psubscribe +publish +ping +scan +set +del +pttl";
        bed.use(RedisServer.builder()
                .user("mq", "secret", rules.split(" "))
                .config(FLAGS, "Kg$x")
                .start());
        DelayedMessageQueue queue = consumer().delayedMessages();

        queue.publishTask(7, "published", 0);
        queue.publishTask(7, "deleted", 600);

        assertThat(queue.deleteTask(7, "deleted")).isTrue();
        fired.awaitOnly("published");
    }

    @Test
    void whereChannelsAreDeniedTheStartFailsWithTheRuleToAdd() {
        bed.use(restricted("resetchannels").start());

        assertThatThrownBy(this::mirror)
                .isInstanceOf(MqConfigurationException.class)
                .hasMessageContaining("allchannels");
    }

    @Test
    void withTheModeOffNothingNeedsConfigOrNotifications() {
        RedisServer server = bed.use(RedisServer.start());
        Supplier<List<String>> counts = () -> server.commands()
                .info("commandstats")
                .lines()
                .filter(line -> line.matches("cmdstat_(config|p?subscribe|scan).*"))
                .toList();
        // Valkey runs CONFIG itself while it starts.
        List<String> before = counts.get();

        consumerWithoutMirror().delayedMessages().publishTask(7, "plain", 0);

        fired.awaitOnly("plain");
        assertThat(counts.get()).containsExactlyInAnyOrderElementsOf(before);
    }

    @Test
    void theOlderProtocolWorksToo() {
        RedisServer server = bed.use(RedisServer.start());
        var resp2 =
                ClientOptions.builder().protocolVersion(ProtocolVersion.RESP2).build();
        var factory = RedisDeployment.connect(server.properties(), client -> client.clientOptions(resp2));
        bed.closing(factory::destroy);
        fired.on(bed.closing(RedisMq.builder(factory).delayKeyspace("TASK:").build()))
                .start();
        String[] values = values(2000);

        Stream.of(values).forEach(value -> set(value, ofMillis(20)));

        fired.awaitOnly(values);
    }

    @Test
    void aFullServerRefusesNewTasksAndFiresTheOthers() {
        RedisServer server = bed.use(RedisServer.start());
        DelayedMessageQueue queue = consumer().delayedMessages();
        queue.publishTask(7, "before", 2);

        server.commands().configSet("maxmemory", "1");

        assertThatThrownBy(() -> queue.publishTask(7, "refused", 1))
                .isInstanceOfSatisfying(
                        SendException.class,
                        failure -> assertThat(failure.isRefused()).isTrue());
        fired.awaitOnly("before");
    }

    private RedisMq consumerWithoutMirror() {
        return fired.on(bed.instance());
    }

    private static RedisServer.Builder restricted(String... rules) {
        return RedisServer.builder()
                .user(
                        "mq",
                        "secret",
                        Stream.concat(Stream.of("~*", "+@all"), Stream.of(rules))
                                .toArray(String[]::new));
    }

    private static String flagsOf(RedisServer server) {
        return requireNonNull(server.commands().configGet(FLAGS).get(FLAGS));
    }
}
