package io.redismq.test;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.primitives.Primitives;
import io.redismq.DeadLetter;
import io.redismq.MessageCodec;
import io.redismq.QueueName;
import io.redismq.QueuedMessage;
import io.redismq.QueuedMessage.State;
import io.redismq.RedisMqAdmin;
import io.redismq.internal.codec.Payloads;
import io.redismq.internal.spi.Envelope;
import io.redismq.setup.RedisMq;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Lets a test wait for listeners, skip their delays and look at what is left, without sleeping. It covers the queues
 * that the application listens to, declares or has sent to. What does not hold throws an {@link AssertionError}.
 *
 * <pre>{@code
 * template.list("payments").send(declinedCard);
 * tester.exhaustRetries();
 * assertThat(tester.deadLetters()).hasSize(1);
 * }</pre>
 */
public final class RedisMqTester {

    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(15);

    private final RedisMq mq;
    private final RedisMqAdmin admin;
    private final Payloads payloads;
    private final Duration timeout;

    public RedisMqTester(RedisMq mq) {
        this(mq, JsonMapper.shared(), null);
    }

    /** For an application that has its own mapper or codec. */
    public RedisMqTester(RedisMq mq, JsonMapper mapper, @Nullable MessageCodec codec) {
        this(mq, new Payloads(mapper, codec), Duration.ofSeconds(30));
    }

    private RedisMqTester(RedisMq mq, Payloads payloads, Duration timeout) {
        this.mq = mq;
        this.admin = mq.admin();
        this.payloads = payloads;
        this.timeout = timeout;
    }

    /** A tester that waits this long, and not 30 seconds. */
    public RedisMqTester within(Duration timeout) {
        return new RedisMqTester(mq, payloads, timeout);
    }

    /**
     * Waits until the running listeners have finished everything that is due, and what their handlers sent on. Does
     * not wait for retries, tasks and delayed sends that are due later, or for paused queues.
     */
    public void awaitIdle() {
        awaitIdle(deadline());
    }

    /** Runs each waiting retry once, and waits until idle. Returns how many there were. */
    public int retryNow() {
        return retryNow(deadline());
    }

    /** Runs retries until each message has succeeded or is a dead letter. Tasks and delayed sends keep their time. */
    public void exhaustRetries() {
        long deadline = deadline();
        while (retryNow(deadline) > 0) {
            if (isPast(deadline)) {
                throw new AssertionError("Messages still fail after " + timeout + " of retries. Are they unlimited?");
            }
        }
    }

    /** Runs one task now, and waits until idle. Fails if it is not scheduled. */
    public void runTaskNow(String tasks, String id) {
        long deadline = deadline();
        awaitIdle(deadline);
        QueueName queue = QueueName.tasks(tasks);
        if (!admin.runNow(queue, id)) {
            List<String> others =
                    Lists.transform(browse(queue, State.SCHEDULED), task -> String.valueOf(task.messageId()));
            throw new AssertionError("The " + queue + " have no task '" + id + "'. Scheduled are: " + others);
        }
        awaitIdle(deadline);
    }

    /** Makes every task, delayed send and retry due, and waits until idle. Returns how many there were. */
    public long runAllNow() {
        long deadline = deadline();
        awaitIdle(deadline);
        long count = admin.localQueues().stream().mapToLong(admin::runAllNow).sum();
        awaitIdle(deadline);
        return count;
    }

    /** Waits until idle, and returns the dead letters of all queues, oldest first. */
    public List<DeadLetter> deadLetters() {
        return deadLettersOf(admin.localQueues());
    }

    /** As {@link #deadLetters()}, for one queue. A stream without a group stands for all its groups. */
    public List<DeadLetter> deadLetters(QueueName queue) {
        List<QueueName> groups = admin.queues().stream()
                .filter(known -> known.destination().equals(queue))
                .toList();
        return deadLettersOf(groups.isEmpty() ? List.of(queue) : groups);
    }

    /** Waits until idle, and fails with their stack traces if any message is dead or waits for a retry. */
    public void assertNoFailures() {
        List<String> failures = new ArrayList<>();
        for (DeadLetter letter : deadLetters()) {
            String cause = letter.stackTrace().isEmpty() ? letter.cause() : letter.stackTrace();
            failures.add("Message " + letter.messageId() + " of " + letter.queue() + " is dead: " + cause);
        }
        for (QueueName queue : admin.localQueues()) {
            retriesOf(queue)
                    .forEach(retry -> failures.add("Message " + retry.messageId() + " of " + queue + " has failed "
                            + retry.attempts() + " times, and waits for a retry. The log has its exception"));
        }
        if (!failures.isEmpty()) {
            throw new AssertionError(String.join("\n", failures));
        }
    }

    /** Decodes a dead letter as a listener of this type would. */
    public <T> T payloadOf(DeadLetter letter, Class<T> type) {
        return decode(letter.payload(), letter.fields(), type);
    }

    /** Waits until idle, and returns the queue's tasks, delayed sends and retries, soonest first. */
    public <T> List<ScheduledMessage<T>> scheduled(QueueName queue, Class<T> type) {
        awaitIdle();
        return browse(queue, State.SCHEDULED).stream()
                .map(message -> {
                    checkState(!message.truncated(), "%s is too large to be read while it is scheduled", message);
                    T payload = decode(message.payload(), message.fields(), type);
                    return new ScheduledMessage<>(
                            message.messageId(), payload, requireNonNull(message.time()), message.attempts());
                })
                .sorted(Comparator.comparing(ScheduledMessage::dueAt))
                .toList();
    }

    private void awaitIdle(long deadline) {
        Activity before = null;
        Activity now = Activity.of(mq);
        while (!now.busy().isEmpty() || !now.equals(before)) {
            if (isPast(deadline) && before != null) {
                String why = now.busy().isEmpty() ? "messages keep running" : String.join("; ", now.busy());
                throw new AssertionError("The queues are not idle after " + timeout + ": " + why);
            }
            Unchecked.run(() -> Thread.sleep(BETWEEN_LOOKS.toMillis()));
            before = now;
            now = Activity.of(mq);
        }
    }

    private int retryNow(long deadline) {
        awaitIdle(deadline);
        // Listed first, so that a retry which fails at once is not run twice.
        Map<QueueName, List<QueuedMessage>> retries = Activity.runningListeners(mq).stream()
                .flatMap(listener -> listener.settings().queues().stream())
                .distinct()
                .collect(Collectors.toMap(queue -> queue, this::retriesOf));
        retries.forEach((queue, its) -> its.forEach(retry -> admin.runNow(queue, requireNonNull(retry.id()))));
        awaitIdle(deadline);
        return retries.values().stream().mapToInt(List::size).sum();
    }

    private List<QueuedMessage> retriesOf(QueueName queue) {
        return browse(queue, State.SCHEDULED).stream()
                .filter(message -> message.attempts() > 0)
                .toList();
    }

    private List<DeadLetter> deadLettersOf(List<QueueName> queues) {
        awaitIdle();
        return queues.stream()
                .flatMap(queue -> Lists.reverse(browse(queue, State.DEAD)).stream()
                        .flatMap(letter -> admin.deadLetter(queue, requireNonNull(letter.id())).stream()))
                .sorted(Comparator.comparing(DeadLetter::diedAt))
                .toList();
    }

    private List<QueuedMessage> browse(QueueName queue, State state) {
        List<QueuedMessage> all = new ArrayList<>();
        String cursor = null;
        do {
            RedisMqAdmin.Page page = admin.browse(queue, state, cursor, RedisMqAdmin.MAX_PAGE_SIZE);
            all.addAll(page.messages());
            cursor = page.next();
        } while (cursor != null);
        return all;
    }

    private <T> T decode(byte[] payload, Map<String, byte[]> fields, Class<T> type) {
        Envelope envelope = payload.length == 0 && !fields.isEmpty() ? Envelope.of(fields) : Envelope.of(payload);
        return Primitives.wrap(type).cast(payloads.decoder(type, null).apply(envelope));
    }

    private long deadline() {
        return System.nanoTime() + timeout.toNanos();
    }

    private static boolean isPast(long deadline) {
        return System.nanoTime() - deadline > 0;
    }
}
