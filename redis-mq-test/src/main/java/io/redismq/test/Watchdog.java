package io.redismq.test;

import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;

/**
 * A shell that cleans up when its input closes, which happens however this JVM ends. A shutdown hook would miss
 * kill -9, and would take Redis away from an application that is still draining.
 */
final class Watchdog {

    private final Process shell;

    private Watchdog(String cleanUp, String argument) {
        String script = "trap '' HUP INT TERM; read line; " + cleanUp;
        shell = Unchecked.get(new ProcessBuilder("sh", "-c", script, "redis-mq-watchdog", argument)
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)::start);
    }

    static Watchdog killing(Process process) {
        Watchdog watchdog = new Watchdog("kill -9 \"$1\"", Long.toString(process.pid()));
        // The id may be given to another process once this one has ended.
        process.onExit().thenRun(watchdog::dismiss);
        return watchdog;
    }

    static Watchdog deleting(Path directory) {
        // The pause lets the process that writes there be killed first.
        return new Watchdog("sleep 1; rm -rf \"$1\"", directory.toString());
    }

    void dismiss() {
        // Process.destroyForcibly() would also close the input, which is the order to clean up.
        shell.toHandle().destroyForcibly();
    }
}
