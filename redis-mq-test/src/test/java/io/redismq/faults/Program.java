package io.redismq.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import io.redismq.setup.RedisMq;
import io.redismq.setup.RedisMqBuilder;
import io.redismq.test.JavaProcess;
import io.redismq.test.RedisDeployment;
import java.time.Duration;
import java.util.List;

/** Part of a test that needs a JVM of its own: to crash it, to limit its heap, or to count its threads and log lines. */
interface Program {

    void run(RedisMqBuilder builder) throws Exception;

    static JavaProcess.Builder child(Class<? extends Program> program, RedisDeployment redis) {
        return JavaProcess.of(Program.class)
                .jvmOptions("-Xmx192m", "-XX:+ExitOnOutOfMemoryError")
                .properties(redis.properties())
                .arguments(program.getName());
    }

    static void assertSucceeds(JavaProcess child) {
        assertThat(child.awaitExit(Duration.ofMinutes(3)))
                .as(() -> String.join("\n", child.output()))
                .isZero();
    }

    static List<String> libraryThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.startsWith("redis-mq"))
                .toList();
    }

    static void main(String[] arguments) {
        try {
            Class.forName(arguments[0])
                    .asSubclass(Program.class)
                    .getDeclaredConstructor()
                    .newInstance()
                    .run(RedisMq.builder(RedisDeployment.connect(System.getProperties())));
            System.exit(0);
        } catch (Throwable failure) {
            System.out.println(Throwables.getStackTraceAsString(failure));
            System.exit(1);
        }
    }
}
