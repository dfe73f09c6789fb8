package io.redismq.samples.iot;

import io.redismq.MqErrorHandler;
import org.springframework.stereotype.Component;

/** Tells of each failed run. */
@Component
final class Alerts implements MqErrorHandler {

    @Override
    public void onError(Failure failure) {
        System.out.println("One reading failed on attempt " + failure.attempt() + ", and only its device waits: "
                + failure.cause().getMessage());
    }
}
