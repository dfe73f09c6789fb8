package io.redismq.test;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A process with captured output that does not outlive this JVM. */
final class ChildProcess {

    private static final int LINES_IN_ERRORS = 60;

    private final String name;
    private final Process process;
    private final Thread reader = new Thread(this::capture, "redis-mq-test-output");
    private final List<String> lines = new ArrayList<>();
    private boolean outputEnded;

    ChildProcess(String name, ProcessBuilder command) {
        this.name = name;
        process = Unchecked.get(command.redirectErrorStream(true)::start);
        Watchdog.killing(process);
        reader.setDaemon(true);
        reader.start();
    }

    private void capture() {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                append(line);
            }
        } catch (IOException e) {
            append("(the rest of the output is unreadable: " + e + ")");
        }
        synchronized (this) {
            outputEnded = true;
            notifyAll();
        }
    }

    private synchronized void append(String line) {
        lines.add(line);
        notifyAll();
    }

    synchronized List<String> output() {
        return List.copyOf(lines);
    }

    String awaitLine(String description, Predicate<String> wanted, Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        return Unchecked.get(() -> firstMatch(description, wanted, deadline));
    }

    private synchronized String firstMatch(String description, Predicate<String> wanted, long deadline)
            throws InterruptedException {
        for (int next = 0; ; next++) {
            while (next == lines.size()) {
                long left = deadline - System.nanoTime();
                if (outputEnded || left <= 0) {
                    throw failure((outputEnded ? "ended without printing " : "is late in printing ") + description);
                }
                NANOSECONDS.timedWait(this, left);
            }
            if (wanted.test(lines.get(next))) {
                return lines.get(next);
            }
        }
    }

    int awaitExit(Duration timeout) {
        if (!Unchecked.get(() -> process.waitFor(timeout.toNanos(), NANOSECONDS))) {
            throw failure("is still running after " + timeout);
        }
        awaitOutput();
        return process.exitValue();
    }

    private void awaitOutput() {
        Uninterruptibles.joinUninterruptibly(reader, Duration.ofSeconds(5));
    }

    // Signals go through the handle because Process.destroy() discards the output that follows.
    void terminate() {
        process.toHandle().destroy();
    }

    void kill() {
        process.toHandle().destroyForcibly();
        // Uninterruptibly, so that a test that timed out still cleans up.
        process.onExit().join();
        awaitOutput();
    }

    void signal(String signal) {
        checkState(isAlive(), "%s has ended", name);
        ProcessBuilder kill = new ProcessBuilder("sh", "-c", "kill -" + signal + " " + pid());
        checkState(Unchecked.get(() -> kill.start().waitFor()) == 0, "Could not send SIG%s to %s", signal, name);
    }

    boolean isAlive() {
        return process.isAlive();
    }

    long pid() {
        return process.pid();
    }

    private synchronized IllegalStateException failure(String what) {
        List<String> tail = lines.subList(Math.max(0, lines.size() - LINES_IN_ERRORS), lines.size());
        return new IllegalStateException(name + " " + what + ". Its last output:\n" + String.join("\n", tail));
    }
}
