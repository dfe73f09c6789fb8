package io.redismq;

/**
 * Tasks named by a code and a value. A code is the task queue {@code code.toString()}, and the value is both id and
 * payload. With {@code delay.keyspace.enabled}, each task is also a key {@code TASK:<code>:<value>} with a TTL.
 */
public interface DelayedMessageQueue {

    /** What {@link #getTaskTime} returns if there is no such task, as Redis's TTL does. */
    long NO_TASK = -2;

    /**
     * Schedules the task, replacing one with the same code and value. A delay of 0 or less fires now.
     *
     * @return true, since a failure is thrown
     * @throws SendException if Redis did not confirm the task
     */
    Boolean publishTask(Integer code, String value, Integer delaySeconds);

    /** True only if this prevented the task's first run. Retries stop either way. */
    Boolean deleteTask(Integer code, String value);

    /** The seconds until the task's next run, rounded up, or {@link #NO_TASK} if it is running or gone. */
    Long getTaskTime(Integer code, String value);

    /** Makes the handler a listener with default settings. The starter does this for every handler bean. */
    default MqListenerContainer register(String id, DelayedMessageHandler handler) {
        return register(
                ListenerSettings.builder(id)
                        .tasks(Integer.toString(handler.getCode()))
                        .build(),
                handler);
    }

    /**
     * Makes the handler a listener.
     *
     * @param settings whose source is the task queue of the handler's code
     * @throws MqConfigurationException if this instance listens to that code already
     */
    MqListenerContainer register(ListenerSettings settings, DelayedMessageHandler handler);
}
