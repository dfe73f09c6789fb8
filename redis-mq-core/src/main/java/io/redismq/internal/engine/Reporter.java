package io.redismq.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.util.concurrent.MoreExecutors;
import io.redismq.DeadLetter;
import io.redismq.ListenerSettings;
import io.redismq.MessageDecodingException;
import io.redismq.MqErrorHandler;
import io.redismq.MqListenerContainer;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Fetched;
import io.redismq.internal.spi.LogLimit;
import io.redismq.internal.spi.Outcome;
import io.redismq.internal.spi.RedisFailure;
import io.redismq.internal.spi.Traces;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the tally, the log and the alert handlers what one listener does; the last two off the coordinator. */
final class Reporter {

    private static final Logger log = LoggerFactory.getLogger(MqListenerContainer.class);

    private final ListenerSettings settings;
    private final Tally tally;
    private final Alerts alerts;
    private final Executor serial;
    private final LogLimit retryLines = new LogLimit();
    private final LogLimit deadLines = new LogLimit();
    private final LogLimit otherLines = new LogLimit();
    private volatile @Nullable Thread alerting;

    Reporter(ListenerSettings settings, Tally tally, Alerts alerts, Executor workers) {
        this.settings = settings;
        this.tally = tally;
        this.alerts = alerts;
        this.serial = MoreExecutors.newSequentialExecutor(workers);
    }

    /** The connection logs an outage, once for all listeners. */
    void verbEnded(Tally.Verb verb, @Nullable Throwable failure) {
        if (failure == null) {
            tally.working(verb);
        } else if (tally.failing(verb, Traces.safe(failure)) && !RedisFailure.isOutage(failure)) {
            warn("cannot use " + settings.sources() + ", and will keep trying. " + Traces.safe(failure));
        }
    }

    void fetched(Fetched fetched) {
        verbEnded(Tally.Verb.FETCH, fetched.failure());
        tally.count(fetched);
        fetched.buried().forEach(letter -> serial.execute(() -> buried(letter, letter::cause)));
        if (fetched.lost() > 0) {
            warn("found " + fetched.lost() + " pending entries of " + settings.sources()
                    + " that someone else had deleted or trimmed; they are lost");
        }
    }

    void stuck(int handlers) {
        if (handlers > 0) {
            warn("has " + handlers + " more handlers that ignore their timeout; each holds a worker until it returns");
        }
    }

    boolean isAlertingOnThisThread() {
        return Thread.currentThread().equals(alerting);
    }

    /** Calls {@code whenReported} once every alert for these deliveries is out. */
    void settled(List<Delivery> deliveries, Runnable whenReported) {
        List<Delivery> notable = tally.count(deliveries);
        if (notable.isEmpty()) {
            whenReported.run();
            return;
        }
        serial.execute(() -> {
            try {
                announce(notable);
            } finally {
                whenReported.run();
            }
        });
    }

    private void announce(List<Delivery> notable) {
        int overtaken = 0;
        for (Delivery delivery : notable) {
            if (delivery.answer() == Delivery.Answer.RECORDED) {
                announce(delivery);
            } else if (!(delivery.outcome() instanceof Outcome.GiveBack)) {
                overtaken++;
            }
        }
        if (overtaken > 0) {
            warn("finished " + overtaken + " messages after their lease had gone to another instance; they run again");
        }
    }

    private void announce(Delivery delivery) {
        if (delivery.outcome() instanceof Outcome.Dead outcome) {
            alertError(delivery, outcome.thrown(), false);
            buried(delivery.asDeadLetter(outcome), () -> safeCause(delivery, outcome));
        } else if (delivery.outcome() instanceof Outcome.Retry retry && retry.thrown() != null) {
            alertError(delivery, retry.thrown(), true);
            String note = retryLines.admit();
            if (note != null) {
                log.warn(
                        "Listener '{}' failed on attempt {} of message {}, and retries it in {} ms{}: {}",
                        settings.id(),
                        delivery.failures() + 1,
                        printable(delivery.id(), delivery.envelope().payload()),
                        retry.delay().toMillis(),
                        note,
                        Traces.withoutMessages(retry.thrown()));
            }
        }
    }

    private void alertError(Delivery delivery, @Nullable Throwable thrown, boolean willRetry) {
        if (thrown != null && !alerts.errorHandlers().isEmpty()) {
            var failure = new MqErrorHandler.Failure(
                    settings.id(), delivery.lease().queue(), delivery.id(), delivery.failures() + 1, thrown, willRetry);
            alerts.errorHandlers().forEach(handler -> alert(() -> handler.onError(failure)));
        }
    }

    private void buried(DeadLetter letter, Supplier<String> safeCause) {
        String note = deadLines.admit();
        if (note != null) {
            log.error(
                    "Listener '{}' made message {} of {} a dead letter{}: {}",
                    settings.id(),
                    printable(letter.messageId(), letter.payload()),
                    letter.queue(),
                    note,
                    safeCause.get());
        }
        alerts.deadLetterHandlers().forEach(handler -> alert(() -> handler.onDeadLetter(letter)));
    }

    /** Only the library's own wording is known to be free of the payload. */
    private static String safeCause(Delivery delivery, Outcome.Dead outcome) {
        if (outcome.thrown() instanceof MessageDecodingException) {
            return outcome.cause();
        }
        return outcome.thrown() != null
                ? Traces.withoutMessages(outcome.thrown())
                : "the dead letter gives the reason; " + delivery.crashes() + " leases had expired on it";
    }

    private interface Alert {
        void raise() throws Exception;
    }

    private void alert(Alert alert) {
        alerting = Thread.currentThread();
        try {
            alert.raise();
        } catch (Throwable thrown) {
            warn("has an alert handler that failed: " + Traces.withoutMessages(thrown));
        } finally {
            alerting = null;
        }
    }

    private void warn(String what) {
        String note = otherLines.admit();
        if (note != null) {
            serial.execute(() -> log.warn("Listener '{}' {}{}", settings.id(), what, note));
        }
    }

    /** Producers choose ids, so one must not forge a log line, nor give away a task that is its own id. */
    private static String printable(String id, byte @Nullable [] payload) {
        if (Arrays.equals(id.getBytes(UTF_8), payload)) {
            return "(named by its payload)";
        }
        return "'" + Ascii.truncate(id, 100, "...").replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?") + "'";
    }
}
