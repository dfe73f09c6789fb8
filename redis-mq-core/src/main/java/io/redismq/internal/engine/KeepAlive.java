package io.redismq.internal.engine;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.CountDownLatch;

/** Keeps the JVM alive while any listener runs. All other threads are daemons, so a mere sender exits with its main. */
final class KeepAlive {

    private int listeners;
    private CountDownLatch release = new CountDownLatch(0);

    synchronized void acquire() {
        if (listeners++ == 0) {
            var latch = new CountDownLatch(1);
            release = latch;
            var thread = new Thread(() -> Uninterruptibles.awaitUninterruptibly(latch), "redis-mq-keep-alive");
            thread.setDaemon(false);
            thread.start();
        }
    }

    synchronized void release() {
        if (--listeners == 0) {
            release.countDown();
        }
    }
}
