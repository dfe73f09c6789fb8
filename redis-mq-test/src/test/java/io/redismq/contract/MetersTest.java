package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.search.RequiredSearch;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.redismq.DestinationSettings;
import io.redismq.ListenerSettings;
import io.redismq.MqConfigurationException;
import io.redismq.QueueName;
import io.redismq.QueueName.Kind;
import io.redismq.SendException;
import io.redismq.SendOptions;
import io.redismq.setup.RedisMq;
import io.redismq.setup.RedisMqBuilder;
import io.redismq.support.Bed;
import io.redismq.support.Inbox;
import io.redismq.support.TestQueue;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MetersTest {

    private static final Duration HOUR = Duration.ofHours(1);

    @RegisterExtension
    final Bed bed = new Bed();

    private final MeterRegistry meters = new SimpleMeterRegistry();

    @ParameterizedTest
    @EnumSource
    void outcomesAreCountedByListenerAndGaugedByQueue(Kind kind) {
        var queue = new TestQueue(bed, kind);
        RedisMq mq = bed.instance(this::metered);
        Inbox.of(mq, queue.settings(), message -> {
            switch (message.payload()) {
                case "retry" -> message.retryAfter(HOUR);
                case "dead" -> message.deadLetter("no");
                default -> {}
            }
        });

        queue.send(mq, "fine", "fine", "fine", "retry", "retry", "dead");

        eventually(() -> {
            assertThat(messages(queue.key(), "completed")).isEqualTo(3);
            assertThat(messages(queue.key(), "retried")).isEqualTo(2);
            assertThat(messages(queue.key(), "dead")).isEqualTo(1);
            assertThat(sends(queue.key(), "stored")).isEqualTo(6);
            assertThat(gauge("retrying", queue.key())).isEqualTo(2);
            assertThat(gauge("dead", queue.key())).isEqualTo(1);
            assertThat(gauge("waiting", queue.key())).isZero();
            assertThat(gauge("oldest.age", queue.key())).isZero();
        });
    }

    @Test
    void handlingTimeLastsUntilAManualAck() {
        var queue = new TestQueue(bed, Kind.LIST);
        RedisMq mq = bed.instance(this::metered);
        Inbox<String> inbox = Inbox.of(mq, queue.settings().ack(ListenerSettings.Ack.MANUAL));
        queue.send(mq, "slow");
        inbox.awaitRuns(1);
        Bed.throughout(Duration.ofMillis(100), () -> {
            assertThat(find("redismq.listener.running").gauge().value()).isEqualTo(1);
            assertThat(find("redismq.listener.handling").functionTimer().count())
                    .isZero();
        });

        inbox.runs().get(0).ack();

        eventually(() -> {
            assertThat(find("redismq.listener.handling").functionTimer().totalTime(MILLISECONDS))
                    .isGreaterThanOrEqualTo(100);
            assertThat(find("redismq.listener.handling.sample").timer().max(MILLISECONDS))
                    .isGreaterThanOrEqualTo(100);
        });
    }

    @Test
    void anApplicationThatOnlySendsSeesItsBacklogAndWhatWasRefusedOrDropped() {
        String key = bed.key("feed");
        RedisMq mq = bed.instance(builder -> metered(builder)
                .maxMessageSize(500)
                .destination(DestinationSettings.builder(QueueName.list(key))
                        .capacity(2)
                        .overflow(DestinationSettings.Overflow.DROP_OLDEST)
                        .build()));
        var sender = mq.template().list(key);
        for (String id : new String[] {"a", "b", "c", "c"}) {
            sender.send("body", SendOptions.builder().id(id).build());
        }
        sender.send("later", SendOptions.builder().delay(HOUR).build());
        assertThatThrownBy(() -> sender.send(new byte[501])).isInstanceOf(SendException.class);

        assertThat(sends(key, "stored")).isEqualTo(4);
        assertThat(sends(key, "duplicate")).isEqualTo(1);
        assertThat(sends(key, "refused")).isEqualTo(1);
        assertThat(sends(key, "unknown")).isZero();
        eventually(() -> {
            assertThat(gauge("waiting", key)).isEqualTo(1);
            assertThat(gauge("dropped", key)).isEqualTo(2);
            assertThat(gauge("scheduled", key)).isEqualTo(1);
            assertThat(gauge("oldest.age", key)).isPositive();
        });
    }

    @Test
    void aStreamWithoutAGroupHasNoBacklogToShow() {
        RedisMq mq = bed.instance(this::metered);
        mq.template().stream(bed.key("events")).send("one");
        mq.template().list(bed.key("jobs")).send("one");

        eventually(() -> assertThat(gauge("waiting", bed.key("jobs"))).isEqualTo(1));
        assertThat(queueTags("redismq.queue.waiting")).containsExactly(bed.key("jobs"));
    }

    @Test
    void countlessKeysMakeFewSeriesAndADeclaredOneKeepsItsName() {
        String declared = bed.key("declared");
        RedisMq mq = bed.instance(builder -> metered(builder)
                .queueGaugeInterval(Duration.ofMillis(300))
                .destination(
                        DestinationSettings.builder(QueueName.list(declared)).build()));

        for (int device = 0; device < 130; device++) {
            mq.template().tasks(bed.key("device:" + device)).schedule("ping", "ping", HOUR);
        }
        mq.template().list(declared).send("ping");

        assertThat(queueTags("redismq.sends")).hasSize(102).contains(declared, "(other)");
        assertThat(sends("(other)", "stored")).isEqualTo(30);
        eventually(() -> assertThat(gauge("waiting", declared)).isEqualTo(1));
        eventually(() -> assertThat(queueTags("redismq.queue.waiting")).hasSize(101));
    }

    @Test
    void anUnregisteredListenerLeavesNoMetersAndItsSuccessorStartsAtZero() {
        var queue = new TestQueue(bed, Kind.LIST);
        RedisMq mq = bed.instance(this::metered);
        Inbox<String> inbox = Inbox.of(mq, queue.settings());
        queue.push("one");
        inbox.awaitCompleted(1);
        eventually(() -> assertThat(gauge("waiting", queue.key())).isZero());

        mq.listeners().unregister(queue.key());

        eventually(() -> assertThat(meters.getMeters()).isEmpty());
        Inbox.of(mq, queue.settings());
        assertThat(messages(queue.key(), "completed")).isZero();
    }

    @Test
    void aRefusedRegistrationLeavesTheFirstListenersMetersAlone() {
        var queue = new TestQueue(bed, Kind.LIST);
        RedisMq mq = bed.instance(this::metered);
        Inbox<String> inbox = Inbox.of(mq, queue.settings());
        assertThatThrownBy(() -> Inbox.of(mq, queue.settings())).isInstanceOf(MqConfigurationException.class);

        queue.push("one");

        eventually(() -> assertThat(messages(queue.key(), "completed")).isEqualTo(1));
        assertThat(find("redismq.listener.up").gauge().value()).isEqualTo(1);
        inbox.container().stop();
        assertThat(find("redismq.listener.up").gauge().value()).isZero();
    }

    @Test
    void aLaterInstanceOnTheSameRegistryTakesTheMetersOver() {
        var queue = new TestQueue(bed, Kind.LIST);
        RedisMq first = bed.instance(this::metered);
        Inbox.of(first, queue.settings());
        eventually(() -> assertThat(gauge("waiting", queue.key())).isZero());
        first.close();

        Inbox.of(bed.instance(this::metered), queue.settings(), message -> message.deadLetter("no"));
        queue.push("one");

        eventually(() -> assertThat(messages(queue.key(), "dead")).isEqualTo(1));
        eventually(() -> assertThat(gauge("dead", queue.key())).isEqualTo(1));
    }

    @Test
    void theConnectionIsFoundToWorkBeforeAndAfterTheFirstSend() {
        RedisMq mq = bed.instance();
        eventually(() -> assertThat(mq.connectionProblem()).isEmpty());
        mq.template().list(bed.key("jobs")).send("one");
        eventually(() -> assertThat(mq.connectionProblem()).isEmpty());

        mq.close();

        assertThat(mq.connectionProblem()).hasValue("redis-mq is closed");
    }

    private RedisMqBuilder metered(RedisMqBuilder builder) {
        return builder.meterRegistry(meters).queueGaugeInterval(Duration.ofMillis(20));
    }

    private double messages(String listener, String outcome) {
        return find("redismq.listener.messages")
                .tags("listener", listener, "outcome", outcome)
                .functionCounter()
                .count();
    }

    private double sends(String key, String outcome) {
        return find("redismq.sends")
                .tags("queue", key, "outcome", outcome)
                .counter()
                .count();
    }

    private double gauge(String name, String key) {
        var gauge = meters.find("redismq.queue." + name).tag("queue", key).gauge();
        assertThat(gauge).as("the gauge %s of %s", name, key).isNotNull();
        return gauge.value();
    }

    private Set<String> queueTags(String name) {
        return meters.find(name).meters().stream()
                .map(meter -> meter.getId().getTag("queue"))
                .collect(Collectors.toSet());
    }

    private RequiredSearch find(String name) {
        return meters.get(name);
    }
}
