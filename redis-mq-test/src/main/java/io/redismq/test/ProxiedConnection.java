package io.redismq.test;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * One client's way through a {@link FaultProxy}. Each direction has a reader and a writer with a queue between them,
 * so that delayed chunks wait side by side and not in turn.
 */
final class ProxiedConnection {

    static final ThreadFactory THREADS = new ThreadFactoryBuilder()
            .setNameFormat("fault-proxy-%d")
            .setDaemon(true)
            .build();

    private static final int CHUNK_BYTES = 64 * 1024;
    private static final int CHUNKS_IN_TRANSIT = 1024;

    /** No bytes means that the sender has gone. */
    private record Chunk(byte[] bytes, long dueNanos) {}

    private final Socket client;
    private final Socket server = new Socket();
    private final LongSupplier delayNanos;
    private final Consumer<ProxiedConnection> onClose;
    private final List<Thread> pumps = new ArrayList<>();
    private boolean stalled;
    private boolean swallowing;
    private boolean lostReplies;

    ProxiedConnection(Socket client, LongSupplier delayNanos, Consumer<ProxiedConnection> onClose) {
        this.client = client;
        this.delayNanos = delayNanos;
        this.onClose = onClose;
    }

    synchronized void forwardTo(int port) {
        try {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            server.connect(new InetSocketAddress(ReservedPort.LOOPBACK, port));
        } catch (IOException serverIsDown) {
            cut();
            return;
        }
        pump(client, server, () -> 0);
        pump(server, client, delayNanos);
    }

    synchronized void stall() {
        stalled = true;
    }

    synchronized void swallowReplies() {
        swallowing = true;
    }

    synchronized void heal() {
        if (lostReplies) {
            cut();
            return;
        }
        stalled = false;
        swallowing = false;
        notifyAll();
    }

    void cut() {
        close(true);
    }

    private synchronized void close(boolean reset) {
        onClose.accept(this);
        for (Socket socket : List.of(client, server)) {
            try (socket) {
                socket.setSoLinger(reset, 0);
            } catch (IOException alreadyClosed) {
                // Which is the goal.
            }
        }
        pumps.forEach(Thread::interrupt);
    }

    private void pump(Socket from, Socket to, LongSupplier delay) {
        BlockingQueue<Chunk> transit = new LinkedBlockingQueue<>(CHUNKS_IN_TRANSIT);
        spawn(() -> read(from, transit, delay));
        spawn(() -> write(transit, to));
    }

    private void spawn(Unchecked.Action work) {
        Thread thread = THREADS.newThread(() -> {
            try {
                work.run();
            } catch (IOException | InterruptedException broken) {
                cut();
            }
        });
        pumps.add(thread);
        thread.start();
    }

    private static void read(Socket from, BlockingQueue<Chunk> transit, LongSupplier delay)
            throws InterruptedException {
        byte[] buffer = new byte[CHUNK_BYTES];
        int length;
        do {
            try {
                length = Math.max(0, from.getInputStream().read(buffer));
            } catch (IOException reset) {
                // Queued like any other end, because a stall must hide it.
                length = 0;
            }
            transit.put(new Chunk(Arrays.copyOf(buffer, length), System.nanoTime() + delay.getAsLong()));
        } while (length > 0);
    }

    private void write(BlockingQueue<Chunk> transit, Socket to) throws IOException, InterruptedException {
        while (true) {
            Chunk chunk = transit.take();
            while (chunk.dueNanos() - System.nanoTime() > 0
                    && !Thread.currentThread().isInterrupted()) {
                LockSupport.parkNanos(chunk.dueNanos() - System.nanoTime());
            }
            boolean passes = awaitPassage(to);
            if (chunk.bytes().length == 0) {
                close(false);
                return;
            }
            if (passes) {
                to.getOutputStream().write(chunk.bytes());
            }
        }
    }

    /** Waits out a stall, then says whether a chunk is delivered or swallowed. */
    private synchronized boolean awaitPassage(Socket to) throws InterruptedException {
        while (stalled) {
            wait();
        }
        boolean swallowed = swallowing && to.equals(client);
        lostReplies |= swallowed;
        return !swallowed;
    }
}
