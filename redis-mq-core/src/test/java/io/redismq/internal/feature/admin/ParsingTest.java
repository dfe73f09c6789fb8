package io.redismq.internal.feature.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.redismq.QueuedMessage.State;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;

class ParsingTest {

    @Property(seed = "1", tries = 200)
    void aCursorSurvivesItsText(
            @ForAll @IntRange int part, @ForAll @Size(max = 2) List<byte[]> position, @ForAll State state) {
        String text = new Cursor(part, position).format(state);

        assertThat(text).matches("[\\w-]+");
        assertThat(Cursor.parse(text, state)).usingRecursiveComparison().isEqualTo(new Cursor(part, position));
    }

    @Property(seed = "2", tries = 200)
    void aCursorThatIsCutShortIsRefused(@ForAll @Size(max = 2) List<byte[]> position, @ForAll @IntRange int cut) {
        String text = new Cursor(1, position).format(State.DEAD);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> Cursor.parse(text.substring(0, cut % text.length()), State.DEAD))
                .withMessageContaining("cursor");
    }

    @Property(seed = "3", tries = 200)
    void aTimeInAnyZoneGoesOnFromThatMillisecond(
            @ForAll @LongRange(min = 1, max = 4_000_000_000_000L) long millis,
            @ForAll @IntRange(min = -12, max = 14) int hours) {
        String time =
                Instant.ofEpochMilli(millis).atOffset(ZoneOffset.ofHours(hours)).toString();

        assertThat(GroupPosition.toEntryId(time))
                .isEqualTo(GroupPosition.toEntryId(time.replace('T', ' ') + "\r\n"))
                .isEqualTo((millis - 1) + "-18446744073709551615");
    }

    @Property(seed = "4", tries = 200)
    void anEntryIdStaysAsItIs(@ForAll long millis, @ForAll long sequence) {
        String id = Long.toUnsignedString(millis) + "-" + Long.toUnsignedString(sequence);

        assertThat(GroupPosition.toEntryId(id)).isEqualTo(id);
    }

    @Example
    void anAmbiguousOrImpossiblePositionIsRefused() {
        for (String position : List.of("", "2030-01-31", "2030-01-31T08:00:00", "99999999999999999999-0", "-1")) {
            assertThat(catchThrowable(() -> GroupPosition.toEntryId(position)))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("'" + position + "'");
        }
    }
}
