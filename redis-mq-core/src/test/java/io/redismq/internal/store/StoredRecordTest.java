package io.redismq.internal.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.util.Arrays;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

class StoredRecordTest {

    // Times travel as Lua's numbers, which are exact up to here.
    private static final long LATEST = 1L << 53;

    @Property(seed = "1", tries = 300)
    void aRecordIsReadAsItWasWritten(@ForAll("records") StoredRecord written) {
        assertThat(StoredRecord.read(written.toBytes()))
                .usingRecursiveComparison()
                .isEqualTo(written);
    }

    @Property(seed = "2", tries = 100)
    void aRunClearsTheCrashesAndKeepsTheMessageAndItsGeneration(
            @ForAll("records") StoredRecord before, @ForAll @IntRange(max = 1) int spent) {
        StoredRecord after = before.afterRun(spent, "id");

        assertThat(tuple(after.started(), after.failures(), after.crashes(), after.key(), after.due()))
                .isEqualTo(tuple(true, before.failures() + spent, 0, before.key(), before.due()));
        assertThat(after.body()).isEqualTo(before.body());
        // Scripts read the generation from this place.
        assertThat(Arrays.copyOfRange(after.toBytes(), 2, 10)).isEqualTo(before.generation());
    }

    @Provide
    Arbitrary<StoredRecord> records() {
        Arbitrary<Long> times = Arbitraries.longs().between(0, LATEST);
        Arbitrary<Integer> counts = Arbitraries.integers().between(0, Integer.MAX_VALUE - 1);
        Arbitrary<String> text = Arbitraries.strings().ofMaxLength(40);
        return Combinators.combine(
                        Arbitraries.of(false, true),
                        times,
                        times,
                        counts,
                        counts,
                        text,
                        text,
                        Arbitraries.bytes().array(byte[].class))
                .as(StoredRecord::new);
    }
}
