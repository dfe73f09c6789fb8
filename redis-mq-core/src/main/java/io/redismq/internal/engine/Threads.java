package io.redismq.internal.engine;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.redismq.internal.spi.Timers;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The library's threads: one timer and one elastic pool. Both start when first needed, also after a close. */
public final class Threads implements Executor, Timers {

    private static final Logger log = LoggerFactory.getLogger(Threads.class);
    private static final long IDLE_SECONDS = 10;

    private record Pools(ThreadPoolExecutor workers, ScheduledThreadPoolExecutor timer) {}

    private final ThreadFactory workerThreads;
    private final ThreadFactory timerThreads = named("redis-mq-timer");
    private volatile @Nullable Pools pools;

    public Threads(@Nullable ThreadFactory workerThreads) {
        this.workerThreads = workerThreads != null ? workerThreads : named("redis-mq-worker-%d");
    }

    @Override
    public void execute(Runnable task) {
        try {
            pools().workers().execute(task);
        } catch (RejectedExecutionException closedJustNow) {
            pools().workers().execute(task);
        }
    }

    @Override
    public Future<?> after(long nanos, Runnable action) {
        Runnable reported = () -> {
            try {
                action.run();
            } catch (RuntimeException | Error bug) {
                log.error("A timed action failed", bug);
            }
        };
        try {
            return pools().timer().schedule(reported, nanos, TimeUnit.NANOSECONDS);
        } catch (RejectedExecutionException closedJustNow) {
            return pools().timer().schedule(reported, nanos, TimeUnit.NANOSECONDS);
        }
    }

    /** Lets work that has started finish. What waits on the timer runs now, since someone may be waiting for it. */
    public void close() {
        Pools last = pools;
        if (last == null) {
            return;
        }
        for (Runnable waiting : List.copyOf(last.timer().getQueue())) {
            if (last.timer().remove(waiting)) {
                waiting.run();
            }
        }
        synchronized (this) {
            pools = null;
        }
        last.workers().shutdown();
        last.timer().shutdown();
    }

    private Pools pools() {
        Pools open = pools;
        return open != null ? open : start();
    }

    private synchronized Pools start() {
        if (pools == null) {
            var timer = new ScheduledThreadPoolExecutor(1, timerThreads);
            timer.setRemoveOnCancelPolicy(true);
            timer.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
            timer.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
            timer.allowCoreThreadTimeOut(true);
            var workers = new ThreadPoolExecutor(
                    0, Integer.MAX_VALUE, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), workerThreads);
            pools = new Pools(workers, timer);
        }
        return pools;
    }

    /** Threads are often born on an I/O thread, whose class loader may not be the application's. */
    private static ThreadFactory named(String format) {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        return new ThreadFactoryBuilder()
                .setNameFormat(format)
                .setDaemon(true)
                .setThreadFactory(task -> {
                    var thread = new Thread(task);
                    thread.setContextClassLoader(loader);
                    return thread;
                })
                .build();
    }
}
