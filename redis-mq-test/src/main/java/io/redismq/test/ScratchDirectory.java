package io.redismq.test;

import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.util.FileSystemUtils;

/** A temporary directory that goes when it is closed or the JVM ends. */
final class ScratchDirectory implements AutoCloseable {

    private final Path path = Unchecked.get(() -> Files.createTempDirectory("redis-mq-"));
    private final Watchdog watchdog = Watchdog.deleting(path);

    Path path() {
        return path;
    }

    @Override
    public void close() {
        if (FileSystemUtils.deleteRecursively(path.toFile())) {
            watchdog.dismiss();
        }
    }
}
