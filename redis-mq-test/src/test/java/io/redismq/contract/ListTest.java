package io.redismq.contract;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.TestQueue.numbers;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.redismq.DeadLetter;
import io.redismq.DestinationSettings;
import io.redismq.PopFrom;
import io.redismq.QueueName.Kind;
import io.redismq.SendOptions;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Inbox;
import io.redismq.support.TestQueue;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.springframework.data.redis.core.RedisCallback;

/** What applies to lists alone. */
@Execution(ExecutionMode.CONCURRENT)
class ListTest {

    record Reading(String sensor, int value) {}

    @RegisterExtension
    final Bed bed = new Bed();

    private final TestQueue queue = new TestQueue(bed, Kind.LIST);

    @Test
    void aSendWithoutOptionsWritesExactlyThePayload() {
        queue.send(bed.instance(), "grüße", new byte[] {0, -1}, new Reading("a", 1));

        assertThat(elements())
                .containsExactly(
                        "grüße".getBytes(UTF_8), new byte[] {0, -1}, "{\"sensor\":\"a\",\"value\":1}".getBytes(UTF_8));
    }

    @Test
    void aPayloadThatLooksLikeAnEnvelopeArrivesAsItWasSent() {
        RedisMq mq = bed.instance();
        queue.sendWithHeader(mq, "inner", "a", "b");
        byte[] envelope = elements().get(0);

        queue.sender(mq).send(envelope);

        assertThat(Inbox.of(mq, queue.settings().concurrency(1), byte[].class).awaitCompleted(2))
                .containsExactly("inner".getBytes(UTF_8), envelope);
    }

    @Test
    void aBrokenOrNewerEnvelopeIsADeadLetterWithItsBytes() {
        RedisMq mq = bed.instance();
        queue.sendWithHeader(mq, "sound", "a", "b");
        byte[] cut = Arrays.copyOf(elements().get(0), 20);
        byte[] newer = elements().get(0);
        newer[9] = 2;
        queue.push(cut);
        queue.push(newer);

        Inbox<String> inbox = Inbox.of(mq, queue.settings().concurrency(1));

        eventually(() ->
                assertThat(bed.deadLetters()).extracting(DeadLetter::payload).containsExactly(cut, newer));
        assertThat(bed.deadLetters().get(0).cause()).contains("envelope", "broken");
        assertThat(bed.deadLetters().get(1).cause()).contains("format version 2");
        assertThat(inbox.payloads()).containsExactly("sound");
    }

    @Test
    void popFromRightReadsWhatProducersLeftPushInOrderAndGivesBackThere() {
        bed.redis().opsForList().leftPushAll(queue.key(), numbers(2000));
        RedisMq mq = bed.instance();

        Inbox<String> inbox =
                Inbox.of(mq, queue.settings().popFrom(PopFrom.RIGHT).concurrency(1), message -> {
                    if (message.payload().equals("999")) {
                        mq.stopListeners();
                    }
                });

        inbox.awaitCompleted(1000);
        mq.close();
        assertThat(inbox.payloads()).isEqualTo(numbers(1000));
        assertThat(bed.redis().opsForList().range(queue.key(), 0, -1))
                .isEqualTo(Lists.reverse(numbers(2000).subList(1000, 2000)));
    }

    @Test
    void aDestinationThatPopsFromTheRightIsSentToOnTheLeft() {
        RedisMq mq = bed.instance(builder -> builder.destination(
                DestinationSettings.list(queue.key()).popFrom(PopFrom.RIGHT).build()));

        queue.send(mq, "a", "b");
        bed.redis().opsForList().leftPush(queue.key(), "c");
        queue.sender(mq).send("d", SendOptions.builder().id("d").build());

        assertThat(Inbox.of(mq, queue.settings().concurrency(1)).awaitCompleted(4))
                .containsExactly("a", "b", "c", "d");
    }

    @Test
    void keysThatDifferOnlyInBracesAreSeparateQueues() {
        RedisMq mq = bed.instance();
        List<String> keys = Stream.of("%s", "{%s}", "{{%s}}", "%s}", "%s{}", "{%s", "%s é\r\n'\"")
                .map(shape -> shape.formatted(queue.key()))
                .toList();
        List<Inbox<String>> inboxes = keys.stream()
                .map(key -> Inbox.of(mq, TestQueue.settings(Kind.LIST, key), QueueContract::failOnce))
                .toList();

        keys.forEach(key -> bed.redis().opsForList().rightPush(key, key));

        for (int i = 0; i < keys.size(); i++) {
            assertThat(inboxes.get(i).awaitCompleted(1)).containsExactly(keys.get(i), keys.get(i));
        }
    }

    private List<byte[]> elements() {
        return bed.redis().execute((RedisCallback<List<byte[]>>)
                redis -> redis.listCommands().lRange(queue.key().getBytes(UTF_8), 0, -1));
    }
}
