package io.redismq.test;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A main class running in a child JVM on the current classpath, for tests that crash or freeze a real process.
 *
 * <pre>{@code
 * try (JavaProcess worker = JavaProcess.of(Worker.class).properties(redis.properties()).start()) {
 *     worker.awaitLine("handling");
 *     worker.kill();
 * }
 * }</pre>
 */
public final class JavaProcess implements AutoCloseable {

    private final ChildProcess process;

    private JavaProcess(ChildProcess process) {
        this.process = process;
    }

    public static Builder of(Class<?> mainClass) {
        return new Builder(mainClass);
    }

    /** The lines printed so far, standard output and error together. */
    public List<String> output() {
        return process.output();
    }

    /** Returns the first line, past or future, that contains the text. Fails after a minute, or if the JVM ends. */
    public String awaitLine(String text) {
        return awaitLine(text, Poll.PATIENCE);
    }

    public String awaitLine(String text, Duration timeout) {
        return process.awaitLine('"' + text + '"', line -> line.contains(text), timeout);
    }

    /** Returns the exit code once the JVM has ended and its output is complete. Fails after a minute. */
    public int awaitExit() {
        return awaitExit(Poll.PATIENCE);
    }

    public int awaitExit(Duration timeout) {
        return process.awaitExit(timeout);
    }

    /** Sends SIGTERM, which runs shutdown hooks, and returns at once. */
    public void terminate() {
        process.terminate();
    }

    /** Sends SIGKILL and waits for the end. */
    public void kill() {
        process.kill();
    }

    /** Freezes the JVM with SIGSTOP. */
    public void suspend() {
        process.signal("STOP");
    }

    /** Thaws the JVM with SIGCONT. */
    public void resume() {
        process.signal("CONT");
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public long pid() {
        return process.pid();
    }

    /** Kills the JVM if it still runs. */
    @Override
    public void close() {
        kill();
    }

    /** Describes a child JVM. Each {@link #start()} starts another. */
    public static final class Builder {

        private final Class<?> mainClass;
        private final List<String> jvmOptions = new ArrayList<>();
        private final List<String> arguments = new ArrayList<>();
        private final Map<String, String> environment = new HashMap<>();

        private Builder(Class<?> mainClass) {
            this.mainClass = mainClass;
        }

        /**
         * Adds options such as {@code -Xmx128m}. They override the defaults, which favour a quick start: pass
         * {@code -XX:TieredStopAtLevel=4} for peak speed. Naming a garbage collector replaces the serial one.
         */
        public Builder jvmOptions(String... options) {
            jvmOptions.addAll(List.of(options));
            return this;
        }

        /** Adds system properties, such as {@link RedisDeployment#properties()}. */
        public Builder properties(Map<String, String> properties) {
            properties.forEach(this::property);
            return this;
        }

        public Builder property(String name, String value) {
            return jvmOptions("-D" + name + "=" + value);
        }

        public Builder arguments(String... arguments) {
            this.arguments.addAll(List.of(arguments));
            return this;
        }

        /** Adds an environment variable. */
        public Builder environment(String name, String value) {
            environment.put(name, value);
            return this;
        }

        public JavaProcess start() {
            List<String> command = new ArrayList<>(List.of(
                    jdkTool("java"),
                    "-XX:TieredStopAtLevel=1",
                    "-XX:-UsePerfData",
                    // The first is read by Java 17, the others by later versions.
                    "-Dfile.encoding=UTF-8",
                    "-Dstdout.encoding=UTF-8",
                    "-Dstderr.encoding=UTF-8"));
            if (jvmOptions.stream().noneMatch(option -> option.matches("-XX:\\+Use\\w+GC"))) {
                command.add("-XX:+UseSerialGC");
            }
            command.addAll(jvmOptions);
            command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass.getName()));
            command.addAll(arguments);
            var process = new ProcessBuilder(command);
            process.environment().putAll(environment);
            return new JavaProcess(new ChildProcess(mainClass.getSimpleName(), process));
        }
    }

    static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }
}
