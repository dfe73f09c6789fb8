package io.redismq;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

/**
 * A series of tasks. Each tick is one task with the id {@code <id>@<time of the tick>}.
 *
 * @param queue the task queue whose listeners run the ticks
 * @param id names the series within its queue
 * @param payload what the listener receives at each tick
 * @param recurrence when the ticks fall
 */
public record RecurringTask(String queue, String id, Object payload, Recurrence recurrence) {

    public RecurringTask {
        checkArgument(!queue.isEmpty(), "A recurring task needs the name of a task queue");
        requireNonNull(id, "id");
        requireNonNull(payload, "payload");
        requireNonNull(recurrence, "recurrence");
    }
}
