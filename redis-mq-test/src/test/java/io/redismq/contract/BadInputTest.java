package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.TestQueue.numbers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.google.common.collect.Lists;
import io.redismq.DeadLetter;
import io.redismq.QueueName.Kind;
import io.redismq.SendException;
import io.redismq.SendException.Reason;
import io.redismq.setup.RedisMq;
import io.redismq.support.Inbox;
import io.redismq.support.TestQueue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.redis.serializer.RedisSerializer;

/** What other programs really write. */
@ParameterizedClass
@EnumSource(
        names = {"LIST", "STREAM"},
        value = Kind.class)
class BadInputTest extends QueueContract {

    record City(String name) {}

    private static final String CLEAN = "{\"name\":\"Zürich 東京 😀\"}";
    private static final City CITY = new City("Zürich 東京 😀");

    @Test
    void untidyJsonIsHandledLikeCleanJson() {
        Inbox<City> inbox = Inbox.of(bed.instance(), queue.settings(), City.class);

        queue.push(CLEAN);
        queue.push("\uFEFF" + CLEAN);
        queue.push(CLEAN.replace("{", "{\r\n  ") + "\r\n");
        queue.push(CLEAN.replace("{", "{\"extra\":[1,{}],"));
        queue.push(CLEAN.replace("{", "{\"@class\":\"java.lang.StringBuilder\","));

        assertThat(inbox.awaitCompleted(5)).hasSize(5).containsOnly(CITY);
    }

    @Test
    void whatCannotBeDecodedIsADeadLetterAtOnceAndItsNeighboursAreHandled() {
        Map<String, byte[]> causes = Map.of(
                "malformed JSON", "{name}".getBytes(UTF_8),
                "ends too early", "{\"name\":\"a".getBytes(UTF_8),
                "is empty", new byte[0],
                "is null", "null".getBytes(UTF_8),
                "wrong shape", "[1]".getBytes(UTF_8),
                "JDK-serialized", RedisSerializer.java().serialize(CLEAN),
                "nesting is too deep", ("{\"extra\":" + "[".repeat(50_000)).getBytes(UTF_8));
        causes.values().forEach(bad -> {
            queue.push(bad);
            queue.push(CLEAN);
        });

        Inbox<City> inbox = Inbox.of(bed.instance(), queue.settings(), City.class);

        assertThat(inbox.awaitCompleted(7)).hasSize(7).containsOnly(CITY);
        eventually(() -> assertThat(bed.deadLetters()).hasSize(7));
        causes.forEach((cause, bytes) -> assertThat(bed.deadLetters())
                .filteredOn(letter -> Arrays.equals(letter.payload(), bytes))
                .singleElement()
                .satisfies(letter -> assertThat(letter.cause()).contains(cause)));
        assertThat(inbox.statistics().retried()).isZero();
        queue.awaitDrained();
    }

    @Test
    void aStringListenerTakesEmptyTextAndRefusesInvalidUtf8() {
        Inbox<String> inbox = Inbox.of(bed.instance(), queue.settings());

        queue.push(new byte[] {'a', (byte) 0xe9, 'b'});
        queue.push("");

        assertThat(onlyDeadLetter().cause()).contains("invalid UTF-8 at byte 1");
        assertThat(inbox.awaitCompleted(1)).containsExactly("");
    }

    @Test
    void identicalMessagesAreSeparateThroughRetriesAndDeadLetters() {
        queue.push("same");
        queue.push("same");

        Inbox<String> inbox = Inbox.of(bed.instance(), queue.settings().maxRetries(1), QueueContract::fail);

        eventually(() -> assertThat(bed.deadLetters()).hasSize(2));
        assertThat(inbox.runs()).hasSize(4);
        assertThat(bed.deadLetters()).extracting(DeadLetter::messageId).doesNotHaveDuplicates();
        assertThat(bed.redis().opsForHash().size(queue.keys("letters").get(0))).isEqualTo(2);
    }

    @Test
    void anOversizeArrivalIsADeadLetterWithoutLeavingRedis() {
        String huge = "x".repeat(5000);
        List.of("a", huge, huge, "b", huge, "c").forEach(queue::push);

        Inbox<String> inbox = Inbox.of(
                bed.instance(builder -> builder.maxMessageSize(1000)),
                queue.settings().concurrency(8));

        assertThat(inbox.awaitCompleted(3)).containsExactlyInAnyOrder("a", "b", "c");
        eventually(() -> assertThat(bed.deadLetters()).hasSize(3));
        assertThat(bed.deadLetters()).allSatisfy(letter -> {
            assertThat(letter.cause()).contains("over max-message-size (1000)");
            assertThat(letter.payload()).isEmpty();
            assertThat(bed.redis()
                            .<String, String>opsForHash()
                            .get(queue.keys("letters").get(0), letter.id()))
                    .endsWith(huge);
        });
        assertThat(inbox.statistics().dead()).isEqualTo(3);
        queue.awaitDrained();
    }

    @Test
    void aMessageTooLargeForOneFetchKeepsItsPlaceBetweenSmallOnes() {
        List<String> payloads = new ArrayList<>(numbers(300));
        payloads.add(150, "x".repeat(2_500_000));
        payloads.add(250, "y".repeat(200_000));
        RedisMq mq = bed.instance();
        queue.sendAll(mq, payloads);

        Inbox<String> inbox = Inbox.of(mq, queue.settings().concurrency(1));

        assertThat(inbox.awaitCompleted(302))
                .extracting(String::hashCode)
                .isEqualTo(Lists.transform(payloads, String::hashCode));
        queue.awaitDrained();
    }

    @Test
    void aKeyThatSpellsOneOfRedissErrorsIsNotTakenForIt() {
        String key = bed.key("READONLY NOSCRIPT OOM");
        bed.redis().opsForValue().set(key, "a string");

        Inbox<String> inbox = Inbox.of(bed.instance(), TestQueue.settings(kind, key));

        eventually(() -> assertThat(inbox.statistics().problem()).startsWith("Redis refused: WRONGTYPE"));
    }

    @Test
    void aKeyOfAnotherTypeIsReportedAndLeftUntouchedUntilSomeoneRemovesIt() {
        bed.redis().opsForValue().set(queue.key(), "precious");
        RedisMq mq = bed.instance();
        Inbox<String> inbox = Inbox.of(mq, queue.settings());

        eventually(() -> assertThat(inbox.statistics().problem()).contains("WRONGTYPE", "holds a string"));
        assertThatExceptionOfType(SendException.class)
                .isThrownBy(() -> queue.sender(mq).send("x"))
                .withMessageContainingAll(queue.key(), "WRONGTYPE")
                .matches(failure -> failure.reason() == Reason.REJECTED);
        assertThat(bed.redis().opsForValue().get(queue.key())).isEqualTo("precious");

        bed.redis().delete(queue.key());
        queue.send(mq, "x");
        assertThat(inbox.awaitCompleted(1)).containsExactly("x");
        assertThat(inbox.statistics().problem()).isNull();
    }
}
