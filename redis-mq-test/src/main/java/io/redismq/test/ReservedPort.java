package io.redismq.test;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/**
 * A loopback port that stays ours while its server is down. It lies below the range that outgoing connections draw
 * from, and a lock on its byte of a shared file keeps other test JVMs off it.
 */
final class ReservedPort implements AutoCloseable {

    static final String LOOPBACK = "127.0.0.1";

    private static final int FIRST = 12_000;
    private static final int CLUSTER_BUS_OFFSET = 10_000;
    private static final Supplier<FileChannel> LOCKS = Suppliers.memoize(() -> Unchecked.get(() -> FileChannel.open(
            Path.of(System.getProperty("java.io.tmpdir"), "redis-mq-ports-" + System.getProperty("user.name")),
            CREATE,
            WRITE)));

    private final FileLock lock;

    private ReservedPort(FileLock lock) {
        this.lock = lock;
    }

    static ReservedPort reserve() {
        return Unchecked.get(() -> {
            for (int attempt = 0; attempt < 1000; attempt++) {
                int port = FIRST + ThreadLocalRandom.current().nextInt(CLUSTER_BUS_OFFSET);
                FileLock lock;
                try {
                    lock = LOCKS.get().tryLock(port, 1, false);
                } catch (OverlappingFileLockException heldByThisJvm) {
                    continue;
                }
                if (lock != null) {
                    if (isFree(port) && isFree(port + CLUSTER_BUS_OFFSET)) {
                        return new ReservedPort(lock);
                    }
                    lock.release();
                }
            }
            throw new IllegalStateException("Found no free loopback port");
        });
    }

    private static boolean isFree(int port) throws IOException {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(LOOPBACK, port));
            return true;
        } catch (BindException inUse) {
            return false;
        }
    }

    int number() {
        return (int) lock.position();
    }

    @Override
    public void close() {
        Unchecked.run(lock::release);
    }
}
