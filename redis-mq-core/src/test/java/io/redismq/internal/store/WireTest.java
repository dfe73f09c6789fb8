package io.redismq.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.base.Utf8;
import com.google.common.primitives.Bytes;
import io.redismq.MessageDecodingException;
import io.redismq.internal.spi.Envelope;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class WireTest {

    private static final byte[] ENVELOPE =
            Wire.toElement(Envelope.of(new byte[] {1}).with("id", "key", Map.of("a", "b")), false);

    @Property(seed = "1", tries = 300)
    void anElementArrivesAsItWasSent(@ForAll("envelopes") Envelope sent, @ForAll boolean delayed) {
        assertSame(Wire.fromElement(Wire.toElement(sent, delayed)), sent);
    }

    @Property(seed = "2", tries = 300)
    void anEntryArrivesAsItWasSent(@ForAll("envelopes") Envelope sent, @ForAll boolean delayed) {
        assertSame(Wire.fromEntry(Wire.toEntry(sent, delayed)), sent);
    }

    @Property(seed = "3", tries = 200)
    void textIsWrittenAsItIsAndNeverTakenForAnEnvelope(@ForAll String text) {
        byte[] bytes = text.getBytes(UTF_8);

        assertThat(Wire.toElement(Envelope.of(bytes), false)).isEqualTo(bytes);
        assertThat(Wire.fromElement(bytes).payload()).isEqualTo(bytes);
        assertThat(Utf8.isWellFormed(ENVELOPE, 0, 10)).isFalse();
    }

    @Property(seed = "4", tries = 1000)
    void aDamagedEnvelopeIsReadOrRefusedAsUndecodable(
            @ForAll @IntRange(min = 9, max = 200) int at, @ForAll byte value, @ForAll @Size(max = 9) byte[] tail) {
        byte[] damaged = Bytes.concat(ENVELOPE, tail);
        damaged[at % damaged.length] = value;

        Throwable thrown = catchThrowable(() -> Wire.fromElement(damaged));

        assertThat(thrown == null || thrown instanceof MessageDecodingException)
                .as("threw %s", thrown)
                .isTrue();
    }

    @Provide
    Arbitrary<Envelope> envelopes() {
        Arbitrary<String> text = Arbitraries.oneOf(
                Arbitraries.strings().ofMinLength(1).ofMaxLength(40), Arbitraries.of("mq:id", "mq:header:"));
        Arbitrary<byte[]> bytes = Arbitraries.bytes().array(byte[].class).ofMaxSize(300);
        return Combinators.combine(
                        Arbitraries.oneOf(bytes, bytes.map(tail -> Bytes.concat(ENVELOPE, tail))),
                        text.injectNull(0.5),
                        text.injectNull(0.5),
                        Arbitraries.maps(text, text).ofMaxSize(10))
                .as((payload, id, key, headers) -> Envelope.of(payload).with(id, key, headers));
    }

    private static void assertSame(Envelope read, Envelope sent) {
        assertThat(read.payload()).isEqualTo(sent.payload());
        assertThat(tuple(read.id(), read.messageKey(), read.headers(), read.fields()))
                .isEqualTo(tuple(sent.id(), sent.messageKey(), sent.headers(), Map.of()));
    }
}
