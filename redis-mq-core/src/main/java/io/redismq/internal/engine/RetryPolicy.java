package io.redismq.internal.engine;

import io.redismq.RetrySettings;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Outcome;
import io.redismq.internal.spi.Traces;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Decides between another run and a dead letter. */
record RetryPolicy(RetrySettings settings) {

    private static final double JITTER = 0.1;

    /** A dead letter for a message that must not run again, or null. */
    @Nullable
    Outcome screen(Delivery delivery) {
        return !delivery.isLethal()
                ? null
                : Outcome.Dead.because("It was delivered " + delivery.crashes() + " times without an outcome,"
                        + " the last times alone; it probably kills or freezes the process");
    }

    private Outcome afterFailure(Delivery delivery, Throwable thrown) {
        boolean hopeless = !settings.noRetryOn().isEmpty()
                && Traces.chain(thrown).stream()
                        .anyMatch(cause -> settings.noRetryOn().stream().anyMatch(type -> type.isInstance(cause)));
        return hopeless
                ? Outcome.Dead.from(thrown)
                : limit(delivery, new Outcome.Retry(backoff(delivery.failures()), thrown));
    }

    /** The outcome, unless it asks for a run that the settings no longer allow. */
    Outcome limit(Delivery delivery, Outcome outcome) {
        if (outcome instanceof Outcome.Failed failed) {
            return afterFailure(delivery, failed.thrown());
        }
        if (!(outcome instanceof Outcome.Retry || outcome instanceof Outcome.Defer)) {
            return outcome;
        }
        Throwable thrown = outcome instanceof Outcome.Retry retry ? retry.thrown() : null;
        if (outcome instanceof Outcome.Retry && delivery.failures() >= settings.maxRetries()) {
            return thrown != null
                    ? Outcome.Dead.from(thrown)
                    : Outcome.Dead.because("The listener asked for a retry, and retry.max-retries allows no more");
        }
        Duration maxAge = settings.maxAge();
        if (maxAge != null && delivery.age().compareTo(maxAge) > 0) {
            Outcome.Dead last =
                    thrown != null ? Outcome.Dead.from(thrown) : Outcome.Dead.because("it was put off again");
            return new Outcome.Dead(
                    "The message is older than retry.max-age: " + last.cause(), last.stackTrace(), thrown);
        }
        return outcome;
    }

    /** The wait after {@code earlierFailures + 1} failures. Jitter only lengthens it. */
    Duration backoff(int earlierFailures) {
        long first = settings.delay().toNanos();
        double grown = first == 0 ? 0 : first * Math.pow(settings.multiplier(), earlierFailures);
        double capped =
                Math.min(grown, (double) Math.max(first, settings.maxDelay().toNanos()));
        return Duration.ofNanos(
                (long) Math.ceil(capped * (1 + ThreadLocalRandom.current().nextDouble(JITTER))));
    }
}
