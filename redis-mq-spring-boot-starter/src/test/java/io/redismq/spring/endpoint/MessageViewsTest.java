package io.redismq.spring.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class MessageViewsTest {

    private static final String FRAME = "\n\tat app//com.shop.Billing.lambda$bill$0(Billing.java:12)";

    @Property(seed = "1", tries = 300)
    void aHiddenTraceIsTheSameWhateverItsMessagesSay(
            @ForAll("messages") String outer, @ForAll("messages") String inner) {
        String trace = "com.shop.Declined: " + outer + FRAME + "\nCaused by: java.io.IOException: " + inner + FRAME;

        assertThat(MessageViews.withoutMessages(trace))
                .isEqualTo("com.shop.Declined" + FRAME + "\nCaused by: java.io.IOException" + FRAME);
    }

    @Property(seed = "2", tries = 300)
    void anyBytesCanBeReadBack(@ForAll byte[] bytes) {
        Bodies.Bytes shown = MessageViews.bytes(bytes, false);

        assertThat(
                        shown.encoding().equals("base64")
                                ? Base64.getDecoder().decode(shown.value())
                                : shown.value().getBytes(UTF_8))
                .isEqualTo(bytes);
    }

    @Provide
    Arbitrary<String> messages() {
        return Arbitraries.oneOf(
                        Arbitraries.strings().ofMaxLength(20),
                        Arbitraries.of("\n", "\r\n", "\tat ", "Caused by: ", "jane.doe", ": "))
                .list()
                .ofMaxSize(8)
                .map(parts -> String.join("", parts));
    }
}
