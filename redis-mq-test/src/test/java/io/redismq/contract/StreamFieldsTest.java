package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.TestQueue.numbers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Maps;
import io.redismq.DeadLetter;
import io.redismq.MqMessage;
import io.redismq.SendOptions;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Inbox;
import io.redismq.support.TestStream;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.data.domain.Range;
import org.springframework.data.redis.connection.stream.RecordId;
import org.springframework.data.redis.connection.stream.StreamRecords;
import tools.jackson.core.type.TypeReference;

/** Entries as other programs write and read them. */
@Execution(ExecutionMode.CONCURRENT)
class StreamFieldsTest {

    record Reading(int sensorId, double temperature) {}

    record Geo(String city) {}

    record Shop(String name, Geo geo, List<String> tags, Map<String, Integer> stock, boolean open) {}

    private static final Map<String, String> FIELDS = Map.of("sensor-id", "1234", "temperature", "19.8");

    @RegisterExtension
    final Bed bed = new Bed();

    private final TestStream stream = new TestStream(bed);

    @Test
    void plainFieldsBindToAMapOrARecordUnderTheEntryId() {
        RedisMq mq = bed.instance();
        Type map = new TypeReference<Map<String, String>>() {}.getType();
        var asMap = new Inbox<Map<String, String>>(mq, stream.group("map"), map, message -> {});
        var asRecord = new Inbox<Reading>(mq, stream.group("record"), Reading.class, QueueContract::failOnce);

        String id = stream.add(FIELDS);

        assertThat(asMap.awaitCompleted(1)).containsExactly(FIELDS);
        assertThat(asRecord.awaitCompleted(1)).hasSize(2).containsOnly(new Reading(1234, 19.8));
        assertThat(asRecord.runs())
                .extracting(MqMessage::id, MqMessage::sentAt)
                .containsOnly(tuple(id, Instant.ofEpochMilli(RecordId.of(id).getTimestamp())));
    }

    @Test
    void whatSpringDataRedisWritesWithOfObjectBinds() {
        var shop = new Shop("Bäckerei", new Geo("Köln"), List.of("bread", "cake"), Map.of("rye", 3), true);
        stream.redis().add(StreamRecords.newRecord().ofObject(shop).withStreamKey(stream.key()));
        assertThat(entry()).containsKeys("_class", "geo.city", "tags.[0]");

        assertThat(Inbox.of(bed.instance(), stream.group("g"), Shop.class).awaitCompleted(1))
                .containsExactly(shop);
    }

    @Test
    void aStringThatSpringDataRedisWritesWithOfObjectBinds() {
        stream.redis().add(StreamRecords.newRecord().ofObject("grüße").withStreamKey(stream.key()));

        assertThat(Inbox.of(bed.instance(), stream.group("g")).awaitCompleted(1))
                .containsExactly("grüße");
    }

    @Test
    void payloadFieldNamesTheFieldThatHoldsJson() {
        RedisMq mq = bed.instance();
        stream.add(Map.of("type", "geo", "body", "{\"city\":\"Köln\"}"));
        stream.add(Map.of("type", "geo"));
        stream.send(mq, List.of(new Geo("Bonn")));

        Inbox<Geo> inbox = Inbox.of(mq, stream.group("g").payloadField("body"), Geo.class);

        assertThat(inbox.awaitCompleted(2)).containsExactlyInAnyOrder(new Geo("Köln"), new Geo("Bonn"));
        eventually(() -> assertThat(bed.deadLetters())
                .extracting(DeadLetter::cause)
                .singleElement()
                .asString()
                .contains("body"));
    }

    @Test
    void anEntryThatCannotBeBoundIsADeadLetterWithAllItsFields() {
        Map<String, String> bad = Map.of("sensor-id", "1234", "temperature", "warm", "note", "");
        String id = stream.add(bad);
        stream.add(FIELDS);

        Inbox<Reading> inbox = Inbox.of(bed.instance(), stream.group("g"), Reading.class);

        assertThat(inbox.awaitCompleted(1)).hasSize(1);
        eventually(() -> assertThat(bed.deadLetters()).hasSize(1));
        DeadLetter letter = bed.deadLetters().get(0);
        assertThat(letter.messageId()).isEqualTo(id);
        assertThat(letter.cause()).contains("temperature").doesNotContain("warm");
        assertThat(Maps.transformValues(letter.fields(), value -> new String(value, UTF_8)))
                .isEqualTo(bad);
    }

    @Test
    void anEntryWithThousandsOfFieldsSurvivesARetry() {
        Map<String, String> wide = numbers(9000).stream().collect(Collectors.toMap(name -> name, name -> "v"));
        stream.add(wide);

        var inbox = new Inbox<Object>(bed.instance(), stream.group("g"), Object.class, QueueContract::failOnce);

        assertThat(inbox.awaitCompleted(1)).containsExactly(wide, wide);
    }

    @Test
    void aMapOfStringsIsSentAsPlainFields() {
        stream.send(bed.instance(), List.of(FIELDS));

        assertThat(entry()).isEqualTo(FIELDS);
    }

    @Test
    void anythingElseIsSentInFieldsThatStartWithMq() {
        SendOptions options = SendOptions.builder()
                .id("7")
                .messageKey("k")
                .header("tenant", "a")
                .build();

        bed.instance().template().stream(stream.key()).send(new Geo("Bonn"), options);

        assertThat(entry())
                .isEqualTo(Map.of(
                        "mq:payload", "{\"city\":\"Bonn\"}", "mq:id", "7", "mq:key", "k", "mq:header:tenant", "a"));
    }

    private Map<String, String> entry() {
        return stream.redis().range(stream.key(), Range.unbounded()).get(0).getValue();
    }
}
