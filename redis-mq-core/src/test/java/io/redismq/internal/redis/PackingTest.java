package io.redismq.internal.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.BaseEncoding;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class PackingTest {

    @Property(seed = "1", tries = 200)
    void stringsOfAnyLengthComeBack(@ForAll("strings") List<byte[]> strings, @ForAll @IntRange(max = 64) int guess) {
        byte[] packed = new Packer(guess).value(strings).toBytes();

        var in = new Unpacker(packed);
        assertThat(in.array()).isEqualTo(strings.size());
        strings.forEach(string -> assertThat(in.string()).isEqualTo(string));
        assertThat(in.hasNext()).isFalse();
        assertThat(new Unpacker(packed).packedStrings()).isEqualTo(packed);
    }

    @Property(seed = "2", tries = 200)
    void bytesThatAreCutShortAreNeverReadAsWhole(@ForAll("strings") List<byte[]> strings, @ForAll @IntRange int cut) {
        byte[] packed = new Packer(16).value(strings).toBytes();

        var in = new Unpacker(Arrays.copyOf(packed, cut % packed.length));

        assertThatThrownBy(in::packedStrings).isInstanceOf(RuntimeException.class);
    }

    @Example
    void aClaimedLengthIsNotAllocated() {
        assertThatIllegalArgumentException().isThrownBy(new Unpacker(hex("db7fffffff00"))::string);
        assertThatIllegalArgumentException().isThrownBy(new Unpacker(hex("ddffffffff00"))::array);
    }

    @Example
    void valuesAreWrittenAsMessagePackSpecifies() {
        byte[] packed = new Packer(0)
                .value(List.of(true, -2, 1.5, "é", Map.of("a", false)))
                .toBytes();

        assertThat(packed).isEqualTo(hex("95 c3 d3fffffffffffffffe cb3ff8000000000000 a2c3a9 df00000001 a161 c2"));
    }

    @Example
    void theShortFormsThatLuaWritesAreRead() {
        var in = new Unpacker(hex("dc0002 da0001 78 c2 7f ccff cd0100 ce00010000 cf0006000000000001"));

        assertThat(in.array()).isEqualTo(2);
        assertThat(in.text()).isEqualTo("x");
        assertThat(in.skipFalse()).isTrue();
        assertThat(in.skipFalse()).isFalse();
        assertThat(Stream.generate(in::number).limit(5)).containsExactly(127L, 255L, 256L, 65_536L, (6L << 48) + 1);
    }

    @Provide
    Arbitrary<List<byte[]>> strings() {
        Arbitrary<Integer> lengths =
                Arbitraries.oneOf(Arbitraries.integers().between(0, 300), Arbitraries.of(31, 32, 255, 256, 65_536));
        return lengths.map(length -> {
                    byte[] bytes = new byte[length];
                    new Random(length).nextBytes(bytes);
                    return bytes;
                })
                .list()
                .ofMaxSize(20);
    }

    private static byte[] hex(String digits) {
        return BaseEncoding.base16().lowerCase().decode(digits.replace(" ", ""));
    }
}
