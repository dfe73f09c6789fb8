package io.redismq;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Inspects and operates the queues of the whole fleet. Calls cover all of a queue's partitions, and work in steps
 * that are small for Redis however long the queue is.
 *
 * <p>A call that makes no sense for its queue throws {@link IllegalArgumentException}, one that the queue's present
 * state forbids throws {@link IllegalStateException}, and one that Redis fails throws {@link RedisMqException}.
 */
public interface RedisMqAdmin {

    /** The most messages that one page can hold. */
    int MAX_PAGE_SIZE = 500;

    /** The queues of every instance. A stream appears once for each group, or without one if it has none. */
    List<QueueName> queues();

    /** The queues that this instance listens to, declares or sends to. Asks nothing of Redis. */
    List<QueueName> localQueues();

    /** For a stream without a group, every entry counts as waiting. */
    QueueStatus status(QueueName queue);

    /** As {@link #status}, to ask about many queues at once. */
    CompletableFuture<QueueStatus> statusAsync(QueueName queue);

    /** The consumers of a stream group, other programs' included. Lists and task queues keep no such record. */
    List<Consumer> consumers(QueueName queue);

    /**
     * Reads messages without disturbing them. Large messages make a page shorter than the limit.
     *
     * @param cursor null for the first page, then {@link Page#next()}
     */
    Page browse(QueueName queue, QueuedMessage.State state, @Nullable String cursor, int limit);

    /** One dead letter with its whole payload. One that is over {@code max-message-size} comes without it. */
    Optional<DeadLetter> deadLetter(QueueName queue, String id);

    /**
     * Runs a dead letter again, in the group that failed, with its message id and fresh attempts.
     *
     * @return false if there is no such dead letter
     * @throws IllegalStateException if it is over {@code max-message-size}, or a newer task has its id
     */
    boolean redrive(QueueName queue, String id);

    /** Redrives the present dead letters, oldest first, and returns how many. Those that cannot be redriven stay. */
    long redriveAll(QueueName queue);

    /** Returns false if there is no such dead letter. */
    boolean deleteDeadLetter(QueueName queue, String id);

    /** Deletes the present dead letters, and returns how many. */
    long deleteDeadLetters(QueueName queue);

    /** Makes a task, or a retry with this {@link QueuedMessage#id() id}, due now. Returns false if none waits. */
    boolean runNow(QueueName queue, String id);

    /** Makes the queue's retries, tasks and delayed sends due now, in their order, and returns how many. */
    long runAllNow(QueueName queue);

    /** Stops every instance from fetching, until {@link #resume}. What is fetched already still runs. */
    void pause(QueueName queue);

    void resume(QueueName queue);

    /**
     * Makes a group replay or skip entries.
     *
     * @param position {@code earliest}, {@code latest}, the entry id to go on after, or the ISO-8601 time to go on from
     */
    void moveGroup(QueueName queue, String position);

    /**
     * Deletes a group with its pending entries and retries. Its dead letters stay.
     *
     * @return false if there is no such group
     * @throws IllegalStateException if it has a live consumer, or its destination declares it
     */
    boolean deleteGroup(QueueName queue);

    /**
     * Some of a queue's messages.
     *
     * @param messages the messages, partition by partition
     * @param next the cursor of the following page; null after the last
     */
    record Page(List<QueuedMessage> messages, @Nullable String next) {}

    /**
     * A member of a stream group.
     *
     * @param name its name in Redis
     * @param pending how many entries it has read and not acknowledged
     * @param idle how long ago it last read
     * @param alive whether it has shown itself within its lease or, for another program's, within a minute
     */
    record Consumer(String name, long pending, Duration idle, boolean alive) {}
}
