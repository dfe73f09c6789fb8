package io.redismq.internal.feature.delayed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;

/** A task has one key, and a key names at most one task. */
class TaskKeysTest {

    @Property(tries = 300, seed = "4")
    void aTasksKeyNamesThatTask(
            @ForAll @StringLength(min = 1, max = 8) String prefix, @ForAll int code, @ForAll String value) {
        var keys = new TaskKeys(prefix);
        var name = new TaskName(code, value);

        assertThat(keys.parse(keys.keyOf(name).name("source").getBytes(UTF_8))).isEqualTo(name);
    }

    @Property(tries = 1000, seed = "4")
    void noOtherSpellingNamesIt(
            @ForAll @Chars({'0', '7', '-', '+', ':', ' ', '٧'}) @StringLength(max = 5) String rest) {
        var keys = new TaskKeys("TASK:");

        TaskName name = keys.parse(("TASK:" + rest).getBytes(UTF_8));

        assertThat(name != null).isEqualTo(rest.matches("(0|-?7[07]*):.*"));
    }
}
