package io.redismq.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.cluster.SlotHash;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.From;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class KeysTest {

    @Property(seed = "1", tries = 500)
    void everyKeySharesTheSlotOfTheUsersKeyWhichStaysAsItIs(
            @ForAll("names") String base, @ForAll("names") String group) {
        Keys keys = new Keys(base).with(null, "info").with(group, "leases");

        assertThat(keys.name("source")).isEqualTo(base);
        assertThat(List.of(keys.bytes("info"), keys.bytes("leases"), keys.fence()))
                .extracting(SlotHash::getSlot)
                .containsOnly(slotOf(base));
    }

    @Property(seed = "2", tries = 20)
    void differentQueuesNeverShareAKey(@ForAll @Size(min = 40, max = 60) Set<@From("names") String> names) {
        List<String> all = new ArrayList<>();
        for (String base : names) {
            all.add(new Keys(base).with(null, "dead").name("dead"));
            names.forEach(group -> all.add(new Keys(base).with(group, "dead").name("dead")));
        }

        assertThat(Set.copyOf(all)).hasSameSizeAs(all);
    }

    @Property(seed = "3", tries = 50)
    void partitionsHaveSlotsOfTheirOwnSpreadEvenly(
            @ForAll("names") String base, @ForAll @IntRange(min = 2, max = 1024) int count) {
        for (int index = 0; index < count; index++) {
            int slot = slotOf(Keys.partition(base, index, count));

            assertThat(slot * count / SlotHash.SLOT_COUNT).isEqualTo(index);
        }
    }

    @Example
    void namesAreStable() {
        assertThat(new Keys("orders").with("billing", "leases").name("leases")).isEqualTo("{orders}:mq:leases:billing");
    }

    @Provide
    Arbitrary<String> names() {
        return Arbitraries.of("{", "}", "{}", "a", "1", ":", "é", ":mq:", "dead")
                .list()
                .ofMinSize(1)
                .ofMaxSize(6)
                .map(parts -> String.join("", parts));
    }

    private static int slotOf(String key) {
        return SlotHash.getSlot(key.getBytes(UTF_8));
    }
}
