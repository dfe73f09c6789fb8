package io.redismq.internal.feature.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.QueueName;
import io.redismq.internal.spi.Envelope;
import io.redismq.internal.spi.Micros;
import io.redismq.internal.spi.Outgoing;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.NotEmpty;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class RowTest {
    private static Outgoing append(String queue, String id, String messageKey) {
        return new Outgoing(
                QueueName.list(queue),
                Outgoing.Verb.APPEND,
                Envelope.of(new byte[0]).with(id, messageKey, Map.of()),
                null,
                null,
                true);
    }

    @Property(seed = "5", tries = 200)
    void aRowGivesBackItsWrite(
            @ForAll QueueName.Kind kind,
            @ForAll Outgoing.Verb verb,
            @ForAll @NotEmpty String name,
            @ForAll @Size(max = 4) Map<@StringLength(max = 20) String, String> headers,
            @ForAll byte[] payload,
            @ForAll @LongRange(max = 1L << 55) long micros,
            @ForAll boolean relative) {
        var write = new Outgoing(
                new QueueName(kind, name, null),
                verb,
                Envelope.of(payload).with(name, "key" + name, headers),
                relative ? Micros.toDuration(micros) : null,
                relative ? null : Micros.toInstant(micros),
                false);
        Row row = Row.of(write);
        Outgoing read = row.toOutgoing(row.body());
        assertThat(read.with(write.envelope())).isEqualTo(write);
        assertThat(read.envelope()).usingRecursiveComparison().isEqualTo(write.envelope());
    }

    @Property(seed = "5", tries = 200)
    void rowsShareALaneOnlyWithTheSameQueueAndMessageKey(@ForAll @NotEmpty String queue, @ForAll @NotEmpty String key) {
        long lane = Row.of(append(queue, "1", key)).lane();
        assertThat(Row.of(append(queue, "2", key)).lane()).isEqualTo(lane);
        assertThat(List.of(append(queue + " ", "1", key), append(queue, "1", key + " "), append(queue, key, null)))
                .noneMatch(other -> Row.of(other).lane() == lane);
    }

    /** Releases that share a table must agree on them. */
    @Test
    void theHashesOfFormatOneAreFixed() {
        Row row = Row.of(append("orders", "1", "customer-7"));
        assertThat(List.of(row.destination(), row.lane())).containsExactly(2459367781791276542L, 987095101021763977L);
    }
}
