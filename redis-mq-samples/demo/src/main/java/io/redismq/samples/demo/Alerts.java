package io.redismq.samples.demo;

import io.redismq.DeadLetter;
import io.redismq.DeadLetterHandler;
import io.redismq.MqErrorHandler;
import org.springframework.stereotype.Component;

/** Where an application would page someone. */
@Component
final class Alerts implements MqErrorHandler, DeadLetterHandler {

    private final Narrator narrator;

    Alerts(Narrator narrator) {
        this.narrator = narrator;
    }

    @Override
    public void onError(Failure failure) {
        if (failure.willRetry()) {
            narrator.say(
                    failure.listenerId(),
                    "failed, and will retry: " + failure.cause().getMessage());
        }
    }

    @Override
    public void onDeadLetter(DeadLetter letter) {
        narrator.say("dead letter", "kept in Redis with its bytes: " + letter.cause());
    }
}
