package io.redismq.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class JavaProcessTest {

    private final JavaProcess.Builder greeter =
            JavaProcess.of(Greeter.class).property("greeting", "good day").arguments("world");

    @Test
    void terminatingRunsShutdownHooksAndKeepsTheirOutput() {
        try (JavaProcess child = greeter.start()) {
            child.awaitLine("good day");

            child.terminate();

            assertThat(child.awaitExit()).isEqualTo(143);
            assertThat(child.output()).endsWith("good day, world", "goodbye");
        }
    }

    @Test
    void killingRunsNoHooksAndFailsThoseWhoWaitForMore() {
        try (JavaProcess child = greeter.jvmOptions("-XX:+UseG1GC").start()) {
            child.awaitLine("good day");

            child.kill();

            assertThat(child.awaitExit()).isEqualTo(137);
            assertThatIllegalStateException()
                    .isThrownBy(() -> child.awaitLine("goodbye"))
                    .withMessageContainingAll("ended without printing", "good day, world");
        }
    }

    @Test
    void aSuspendedJvmDoesNothingUntilItIsResumed() {
        try (JavaProcess child = greeter.start()) {
            child.awaitLine("good day");

            child.suspend();
            child.terminate();

            assertThatIllegalStateException().isThrownBy(() -> child.awaitLine("goodbye", Duration.ofMillis(300)));
            child.resume();
            assertThat(child.awaitLine("goodbye")).isEqualTo("goodbye");
        }
    }

    static final class Greeter {
        public static void main(String[] args) throws InterruptedException {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.println("goodbye")));
            System.out.println(System.getProperty("greeting") + ", " + args[0]);
            Thread.currentThread().join();
        }
    }
}
