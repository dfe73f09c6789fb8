package io.redismq.internal.codec;

import static io.redismq.internal.codec.Decoding.PAYLOADS;
import static io.redismq.internal.codec.Decoding.assertRefused;
import static io.redismq.internal.codec.Decoding.body;
import static io.redismq.internal.codec.Decoding.decode;
import static io.redismq.internal.codec.Decoding.entry;
import static io.redismq.internal.codec.Decoding.generic;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.redismq.internal.spi.Envelope;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.hash.ObjectHashMapper;

class FieldDecodingTest {

    private static final Type TEXT_MAP = generic(Map.class, String.class, String.class);
    private static final byte[] BINARY = {-1, 0, -2};

    record Reading(int sensorId, double temperature) {}

    record Geo(String city, Double latitude) {}

    record Place(Geo geo, List<String> tags) {}

    @ParameterizedTest
    @ValueSource(strings = {"sensorId", "sensor-id", "sensor_id", "SENSOR_ID", "Sensor ID", "\uFEFFsensor-id"})
    void aFieldBindsHoweverItsNameIsSpelt(String name) {
        assertThat(decode(
                        Reading.class,
                        entry(name, "\uFEFF1234", "temperature", "19.8\r\n", "extra", BINARY, "extra.a", "")))
                .isEqualTo(new Reading(1234, 19.8));
    }

    @Test
    void aMapGetsTheFieldsAsTheyAreWrittenAndInOrder() {
        assertThat(decode(TEXT_MAP, entry("\uFEFFsensor-id", "\uFEFF1", "_class", "x.Y", "geo.city", "Köln")))
                .hasToString("{sensor-id=1, geo.city=Köln}");
        assertThat(decode(generic(Map.class, String.class, Integer.class), entry("a.b", "1")))
                .isEqualTo(Map.of("a.b", 1));
        assertThat(decode(generic(Map.class, String.class, Object.class), entry("a.b", "1")))
                .isEqualTo(Map.of("a.b", "1"));
    }

    record Twins(
            String sensorId,
            @JsonProperty("sensor_id") String legacy,
            @JsonProperty("os.name") String system) {}

    @Test
    void anAmbiguousNameIsAnError() {
        assertRefused(Reading.class, entry("sensor-id", "1", "sensorId", "2", "temperature", "3"))
                .hasMessageContaining("both mean the property 'sensorId'");
        assertRefused(Place.class, entry("geo", "secret", "geo.city", "secret")).hasMessageContaining("'geo'");
        assertRefused(Twins.class, entry("sensor-id", "secret")).hasMessageContaining("could mean any of");
        assertThat(decode(Twins.class, entry("sensorId", "a", "sensor_id", "b", "os.name", "c")))
                .isEqualTo(new Twins("a", "b", "c"));
    }

    @Test
    void aValueOfTheWrongTypeNamesItsProperty() {
        assertRefused(Place.class, entry("geo.latitude", "secret"))
                .hasMessageContainingAll("$.geo.latitude", "valid Double");
        assertRefused(Place.class, entry("geo.city", BINARY)).hasMessageContainingAll("$.geo.city", "invalid UTF-8");
        assertRefused(TEXT_MAP, entry("secret", BINARY)).hasMessageContaining("invalid UTF-8");
        assertRefused(Reading.class, entry("sensorId", "19.8", "temperature", "1"))
                .hasMessageContaining("$.sensorId");
        assertRefused(Reading.class, entry("sensorId", "", "temperature", "1")).hasMessageContaining("$.sensorId");
    }

    record Everything(
            String name,
            boolean active,
            Boolean deleted,
            DayOfWeek day,
            Instant at,
            LocalDate date,
            Duration took,
            UUID uuid,
            BigDecimal price,
            byte[] image,
            byte[] note,
            Geo geo,
            List<String> tags,
            Set<Integer> codes,
            int[] counts,
            List<Place> places,
            Map<String, Integer> scores,
            Map<Integer, Geo> stops) {}

    @Test
    void whatSpringDataRedisFlattenedComesBackWhole() {
        var original = new Everything(
                "{not json",
                true,
                false,
                DayOfWeek.MONDAY,
                Instant.parse("2024-05-01T10:15:30.123Z"),
                LocalDate.of(2024, 5, 1),
                Duration.ofSeconds(90),
                new UUID(1, 2),
                new BigDecimal("19.80"),
                BINARY,
                "\uFEFFtext".getBytes(UTF_8),
                new Geo("Köln", 50.9),
                IntStream.range(0, 12).mapToObj(i -> "tag" + i).toList(),
                Set.of(7),
                new int[] {3, 4},
                List.of(new Place(new Geo("a", null), List.of("x")), new Place(null, List.of("y", "z"))),
                Map.of("example.com", 1, "snake_case", 2),
                Map.of(5, new Geo("b", 1.0)));

        assertThat(decode(Everything.class, ofObject(original)))
                .usingRecursiveComparison()
                .isEqualTo(original);
    }

    static class Bean {
        @JsonProperty("ts")
        public long takenAt;

        private Optional<String> firstName = Optional.empty();

        public void setFirstName(Optional<String> firstName) {
            this.firstName = firstName;
        }
    }

    @Test
    void aBeanBindsByItsJsonNamesOrItsJavaNames() {
        Bean bean = (Bean) decode(Bean.class, entry("takenAt", "5", "first_name", "Ann"));

        assertThat(bean.takenAt).isEqualTo(5);
        assertThat(bean.firstName).contains("Ann");
    }

    @Test
    void aFieldMayHoldJsonForAStructuredProperty() {
        assertThat(decode(Place.class, entry("geo", "{\"city\":\"a\"}", "tags", "[\"x\"]")))
                .isEqualTo(new Place(new Geo("a", null), List.of("x")));
        assertThat(decode(Place.class, entry("tags[1]", "y", "tags.0", "x")))
                .isEqualTo(new Place(null, List.of("x", "y")));
    }

    record Chain(Chain next, String value) {}

    @Test
    void hugeIndexesAndPathsAreRefusedWithoutBeingBuilt() {
        assertRefused(Place.class, entry("tags.[2000000000]", "secret")).hasMessageContaining("no index 0");
        assertRefused(Place.class, entry("tags.[secret]", "")).hasMessageContaining("end in an index");
        assertRefused(Chain.class, entry("next.".repeat(100_000) + "value", ""))
                .hasMessageContaining("longer than 1024");
    }

    @Test
    void payloadFieldNamesTheBody() {
        var decoder = PAYLOADS.decoder(Geo.class, "jsonBody");

        assertThat(decoder.apply(entry("type", "x", "json_body", "\uFEFF{\"city\":\"a\"}")))
                .isEqualTo(new Geo("a", null));
        assertThat(decoder.apply(body("{\"city\":\"a\"}"))).isEqualTo(new Geo("a", null));
        assertRefused(() -> decoder.apply(entry("secret", "{}"))).hasMessageContaining("no field 'jsonBody'");
    }

    @Test
    void anEntryThatMatchesNoPropertyIsNotAnEmptyObject() {
        assertRefused(Geo.class, entry("data", "{\"city\":\"secret\"}")).hasMessageContaining("payload-field");
    }

    @Test
    void aSimpleValueIsTheOneThatSpringDataRedisWroteOrElseAllFieldsAsJson() {
        assertThat(decode(String.class, entry("payload", "hello"))).isEqualTo("hello");
        assertThat(decode(String.class, ofObject("hello"))).isEqualTo("hello");
        assertThat(decode(Long.class, ofObject(42L))).isEqualTo(42L);
        assertThat(decode(byte[].class, entry("payload", BINARY))).isEqualTo(BINARY);
        assertThat(decode(String.class, entry("b", "\"1\"", "a", "2"))).isEqualTo("{\"b\":\"\\\"1\\\"\",\"a\":\"2\"}");
        assertRefused(Long.class, entry("a", "1", "b", "2")).hasMessageContaining("payload-field");
    }

    @Test
    void onlyASmallMapOfTextBecomesPlainFields() {
        assertThat(PAYLOADS.encode(textMap(500), true).fields()).hasSize(500);
        assertThat(PAYLOADS.encode(textMap(1), false).fields()).isEmpty();
        assertThat(List.of(textMap(0), textMap(501), Map.of("mq:id", "x"), Map.of("a", 1), Map.of(1, "a")))
                .allSatisfy(
                        map -> assertThat(PAYLOADS.encode(map, true).payload()).startsWith('{'));
    }

    private static Map<String, String> textMap(int size) {
        return IntStream.range(0, size).mapToObj(Integer::toString).collect(toMap(key -> key, key -> key));
    }

    static Envelope ofObject(Object value) {
        Map<String, byte[]> fields = new LinkedHashMap<>();
        ObjectHashMapper.getSharedInstance()
                .toHash(value)
                .forEach((name, bytes) -> fields.put(new String(name, UTF_8), bytes));
        return Envelope.of(fields);
    }
}
