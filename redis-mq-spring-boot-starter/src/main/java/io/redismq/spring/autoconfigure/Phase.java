package io.redismq.spring.autoconfigure;

import org.springframework.context.SmartLifecycle;

/** One step of starting and stopping. Phases start from low to high, and stop from high to low. */
final class Phase implements SmartLifecycle {

    /** Just above the connection factory, so that the web server and other beans can send until they have stopped. */
    static final int SENDERS = 1;

    /** Above the web server and the executors, so that handlers finish while everything they use still works. */
    static final int LISTENERS = Integer.MAX_VALUE - 100;

    private final int phase;
    private final Runnable onStart;
    private final Runnable onStop;
    private volatile boolean running;

    Phase(int phase, Runnable onStart, Runnable onStop) {
        this.phase = phase;
        this.onStart = onStart;
        this.onStop = onStop;
    }

    @Override
    public void start() {
        // Set first, so that a start which fails halfway is undone too.
        running = true;
        onStart.run();
    }

    // Blocks, so that redis-mq.shutdown-timeout alone decides how long handlers get.
    @Override
    public void stop() {
        running = false;
        onStop.run();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return phase;
    }
}
