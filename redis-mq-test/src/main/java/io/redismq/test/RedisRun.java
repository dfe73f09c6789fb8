package io.redismq.test;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** One life of a server, from ready to stopped or killed. */
interface RedisRun {

    Pattern READY = Pattern.compile("(?s).*(Ready to accept connections|Sentinel ID is).*");

    void stop();

    void kill();

    boolean isAlive();

    /** A run as a process on this machine. */
    record Local(ChildProcess process) implements RedisRun {

        static Local start(Path config, boolean sentinel) {
            List<String> command = new ArrayList<>(List.of(RedisBinary.installedOrBundled(), config.toString()));
            if (sentinel) {
                command.add("--sentinel");
            }
            ChildProcess process = new ChildProcess(command.get(0), new ProcessBuilder(command));
            try {
                process.awaitLine("that it is ready", READY.asMatchPredicate(), Poll.PATIENCE);
            } catch (RuntimeException e) {
                process.kill();
                throw e;
            }
            return new Local(process);
        }

        @Override
        public void stop() {
            process.terminate();
            process.awaitExit(Poll.PATIENCE);
        }

        @Override
        public void kill() {
            process.kill();
        }

        @Override
        public boolean isAlive() {
            return process.isAlive();
        }
    }
}
