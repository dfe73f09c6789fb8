package io.redismq.support;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Bed.throughout;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.DestinationSettings;
import io.redismq.ListenerSettings;
import io.redismq.ListenerSettingsBuilder;
import io.redismq.setup.RedisMq;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.springframework.data.redis.connection.stream.Consumer;
import org.springframework.data.redis.connection.stream.ReadOffset;
import org.springframework.data.redis.connection.stream.StreamInfo.XInfoConsumer;
import org.springframework.data.redis.connection.stream.StreamInfo.XInfoGroup;
import org.springframework.data.redis.connection.stream.StreamOffset;
import org.springframework.data.redis.connection.stream.StreamReadOptions;
import org.springframework.data.redis.core.StreamOperations;

/** One test's stream, with any number of groups, and another program's view of it. */
public final class TestStream {

    /** Longer than the time between two passes of retention or of recovery. */
    public static final Duration A_PASS = Duration.ofSeconds(2);

    private final Bed bed;
    private final String key;

    public TestStream(Bed bed) {
        this.bed = bed;
        this.key = bed.key("stream");
    }

    public String key() {
        return key;
    }

    public ListenerSettingsBuilder group(String group) {
        return listener(group).group(group);
    }

    public ListenerSettingsBuilder broadcast() {
        return listener("broadcast").broadcast(true);
    }

    /** An instance that has settings for this stream. */
    public RedisMq instance(UnaryOperator<DestinationSettings.Builder> settings) {
        return bed.instance(builder -> builder.destination(
                settings.apply(DestinationSettings.stream(key)).build()));
    }

    public void send(RedisMq mq, List<?> payloads) {
        mq.template().stream(key).sendAll(payloads);
    }

    public StreamOperations<String, String, String> redis() {
        return bed.redis().opsForStream();
    }

    /** Adds an entry as another program would, and returns its id. */
    public String add(Map<String, String> fields) {
        return redis().add(key, fields).getValue();
    }

    public String add(String payload) {
        return add(Map.of("payload", payload));
    }

    public void createGroup(String group) {
        redis().createGroup(key, ReadOffset.from("0"), group);
    }

    /** Reads entries as another program's consumer, which never acknowledges them. */
    public void hold(String group, String consumer, int count) {
        @SuppressWarnings("unchecked")
        StreamOffset<String>[] unread =
                (StreamOffset<String>[]) new StreamOffset<?>[] {StreamOffset.create(key, ReadOffset.lastConsumed())};
        assertThat(redis().read(
                                Consumer.from(group, consumer),
                                StreamReadOptions.empty().count(count),
                                unread))
                .hasSize(count);
    }

    public long length() {
        return redis().size(key);
    }

    public long pending(String group) {
        return redis().pending(key, group).getTotalPendingMessages();
    }

    public List<String> groups() {
        return bed.redis().hasKey(key)
                ? redis().groups(key).stream().map(XInfoGroup::groupName).toList()
                : List.of();
    }

    public List<String> consumers(String group) {
        return redis().consumers(key, group).stream()
                .map(XInfoConsumer::consumerName)
                .toList();
    }

    public void awaitLength(long length) {
        eventually(() -> assertThat(length()).as("length").isEqualTo(length));
    }

    /** Waits for the length, and sees that retention then leaves it so. */
    public void assertSettlesAt(long length) {
        awaitLength(length);
        throughout(A_PASS, () -> assertThat(length()).as("length").isEqualTo(length));
    }

    private ListenerSettingsBuilder listener(String name) {
        return ListenerSettings.builder(key + ":" + name).stream(key).retryDelay(Duration.ofMillis(10));
    }
}
