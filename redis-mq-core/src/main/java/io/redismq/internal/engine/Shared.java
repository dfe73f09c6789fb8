package io.redismq.internal.engine;

import java.time.Duration;
import java.util.concurrent.Semaphore;

/**
 * What all the listeners of an instance share.
 *
 * @param ward lets one suspect run at a time
 */
record Shared(
        Threads threads,
        MemoryBudget memory,
        Semaphore ward,
        KeepAlive keepAlive,
        Alerts alerts,
        Duration shutdownTimeout) {}
