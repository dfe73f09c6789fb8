package io.redismq.spring.properties;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.redismq.ListenerSettings.RateLimit;
import io.redismq.MqConfigurationException;
import java.time.Duration;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;

class ParsingPropertiesTest {

    @Property(seed = "1", tries = 100)
    void aRateMeansWhatItSays(
            @ForAll @IntRange(min = 1, max = 999_999_999) int permits,
            @ForAll @IntRange(min = 1, max = 999_999) int seconds) {
        assertThat(Values.rateLimit("x", permits + "/" + seconds + "s"))
                .isEqualTo(new RateLimit(permits, Duration.ofSeconds(seconds)));
    }

    @Property(seed = "2", tries = 500)
    void anyOtherRateIsReadOrExplained(
            @ForAll @Chars({'9', '0', '/', 's', 'm', ' ', '.', '-'}) @StringLength(max = 12) String text) {
        Throwable thrown = catchThrowable(() -> Values.rateLimit("x", text));

        assertThat(thrown == null ? text.contains("/") : thrown instanceof MqConfigurationException)
                .isTrue();
    }

    @Property(seed = "3", tries = 100)
    void aStrayLetterInAnyPropertyIsRefusedWithTheRightSpelling(
            @ForAll("names") String name, @ForAll @IntRange(max = 3) int fromEnd) {
        String misspelt =
                new StringBuilder(name).insert(name.length() - fromEnd, 'q').toString();

        assertThatThrownBy(() -> Configured.by(misspelt + ": x")).hasMessageContaining("Did you mean " + name + "?");
    }

    @Provide
    Arbitrary<String> names() {
        return Arbitraries.of(new KnownProperties()
                .properties()
                .map(known -> known.name().replace("*", "x"))
                .toList());
    }
}
