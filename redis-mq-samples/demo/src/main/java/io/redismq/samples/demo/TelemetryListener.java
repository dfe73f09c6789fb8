package io.redismq.samples.demo;

import io.redismq.MqListener;
import io.redismq.MqMessage;
import java.io.IOException;
import org.springframework.stereotype.Component;

/** A listener as a bean. Its name is its id, and application.yaml gives it a list. */
@Component("telemetry")
final class TelemetryListener implements MqListener<Reading> {

    /** Storing this sensor's readings fails on the first attempt. */
    static final String UNLUCKY_SENSOR = "freezer";

    private final Narrator narrator;

    TelemetryListener(Narrator narrator) {
        this.narrator = narrator;
    }

    @Override
    public void onMessage(MqMessage<Reading> message) throws IOException {
        Reading reading = message.payload();
        if (reading.sensor().equals(UNLUCKY_SENSOR) && message.attempt() == 1) {
            throw new IOException("the database is busy");
        }
        narrator.say("telemetry", "stored " + reading + " on attempt " + message.attempt());
    }
}
