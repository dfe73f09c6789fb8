package io.redismq.samples.demo;

import java.time.Duration;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** Tells the story, at a pace that can be read. */
@Component
final class Narrator {

    private final Duration pause;
    private volatile boolean silent;

    Narrator(@Value("${demo.pause}") Duration pause) {
        this.pause = pause;
    }

    void scene(String title) throws InterruptedException {
        Thread.sleep(pause.toMillis());
        System.out.println("\n" + title);
    }

    void say(String who, String what) {
        if (!silent) {
            System.out.printf("   %-12s %s%n", who, what);
        }
    }

    void fallSilent() {
        silent = true;
    }
}
