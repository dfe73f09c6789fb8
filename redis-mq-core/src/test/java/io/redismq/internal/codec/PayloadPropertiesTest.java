package io.redismq.internal.codec;

import static io.redismq.internal.codec.Decoding.PAYLOADS;
import static io.redismq.internal.codec.Decoding.decode;
import static io.redismq.internal.codec.Decoding.generic;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.redismq.MessageDecodingException;
import io.redismq.internal.spi.Envelope;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class PayloadPropertiesTest {

    record Part(String name, boolean spare) {}

    record Machine(long serial, Part main, List<Part> parts, Map<String, Integer> counters) {}

    @Property(seed = "1", tries = 200)
    void whatIsSentIsWhatArrives(@ForAll("machines") Machine machine, @ForAll boolean stream) {
        assertThat(decode(Machine.class, PAYLOADS.encode(machine, stream))).isEqualTo(machine);
    }

    @Property(seed = "2", tries = 200)
    void whatSpringDataRedisFlattensIsWhatArrives(@ForAll("machines") Machine machine) {
        assertThat(decode(Machine.class, FieldDecodingTest.ofObject(machine))).isEqualTo(machine);
    }

    @Property(seed = "3", tries = 200)
    void aMapOfTextSurvivesAsFieldsOrAsJson(@ForAll("textMaps") Map<String, String> map, @ForAll boolean stream) {
        assertThat(decode(generic(Map.class, String.class, String.class), PAYLOADS.encode(map, stream)))
                .isEqualTo(map);
    }

    @Property(seed = "4", tries = 500)
    void bytesAreTextExactlyOrRefused(@ForAll @Size(max = 4) byte[] bytes) {
        String lenient = new String(bytes, UTF_8);
        if (Arrays.equals(lenient.getBytes(UTF_8), bytes)) {
            assertThat(decode(String.class, Envelope.of(bytes))).isEqualTo(lenient.replaceFirst("^\uFEFF", ""));
        } else {
            Decoding.assertRefused(String.class, Envelope.of(bytes));
        }
    }

    @Property(seed = "5", tries = 1000)
    void damagedJsonIsReadOrExplainedButNeverQuoted(@ForAll @IntRange(max = 200) int position, @ForAll byte damage) {
        var part = new Part("secret", true);
        byte[] json = PAYLOADS.encode(new Machine(1, part, List.of(part), Map.of("secret", 1)), false)
                .payload();
        json[position % json.length] = damage;

        assertReadOrExplained(Envelope.of(json));
    }

    @Property(seed = "6", tries = 1000)
    void anyFieldsAreBoundOrExplainedButNeverQuoted(@ForAll("oddFields") Map<String, byte[]> fields) {
        assertReadOrExplained(Envelope.of(fields));
    }

    private static void assertReadOrExplained(Envelope envelope) {
        Throwable thrown =
                catchThrowable(() -> assertThat(decode(Machine.class, envelope)).isInstanceOf(Machine.class));
        if (thrown != null) {
            assertThat(thrown)
                    .isInstanceOf(MessageDecodingException.class)
                    .hasMessageNotContainingAny("secret", "decoding threw");
        }
    }

    @Provide
    Arbitrary<Machine> machines() {
        Arbitrary<Part> parts =
                Combinators.combine(texts(), Arbitraries.of(true, false)).as(Part::new);
        Arbitrary<String> keys = Arbitraries.strings()
                .alpha()
                .numeric()
                .withChars("-_ ")
                .ofMinLength(1)
                .ofMaxLength(6);
        return Combinators.combine(
                        Arbitraries.longs(),
                        parts,
                        parts.list().ofMinSize(1).ofMaxSize(12),
                        Arbitraries.maps(keys, Arbitraries.integers())
                                .ofMinSize(1)
                                .ofMaxSize(4))
                .as(Machine::new);
    }

    @Provide
    Arbitrary<Map<String, String>> textMaps() {
        return Arbitraries.maps(texts(), texts()).ofMaxSize(6);
    }

    @Provide
    Arbitrary<Map<String, byte[]>> oddFields() {
        Arbitrary<String> names = Arbitraries.of(
                        "serial", "main", "parts", "counters", "name", "spare", "secret", ".", ".", "[", "]", "[0]", "")
                .list()
                .ofMaxSize(5)
                .map(steps -> String.join("", steps));
        Arbitrary<byte[]> values = Arbitraries.of("1", "", "secret", "{\"secret\":[", "[1]", "{}", "null")
                .map(text -> text.getBytes(UTF_8));
        return Arbitraries.maps(names, Arbitraries.oneOf(values, Arbitraries.just(new byte[] {-1})))
                .ofMinSize(1)
                .ofMaxSize(4);
    }

    private static Arbitrary<String> texts() {
        return Arbitraries.strings().ascii().withChars("é张\uFFFD").ofMaxLength(12);
    }
}
