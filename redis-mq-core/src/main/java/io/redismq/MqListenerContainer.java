package io.redismq;

/** One registered listener in this instance. */
public interface MqListenerContainer {

    default String id() {
        return settings().id();
    }

    ListenerSettings settings();

    /**
     * Starts consuming. If Redis is away, the listener catches up when it returns.
     *
     * @throws MqConfigurationException if Redis is set up so that the listener cannot work
     */
    void start();

    /** Stops fetching, gives back what has not started, and waits up to the shutdown timeout for the rest. */
    void stop();

    boolean isRunning();

    ListenerStatistics statistics();
}
