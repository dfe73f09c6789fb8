package io.redismq.internal.engine;

import com.google.common.base.Ascii;
import com.google.common.util.concurrent.MoreExecutors;
import io.redismq.DeadLetter;
import io.redismq.ListenerSettings;
import io.redismq.ListenerStatistics;
import io.redismq.MessageDecodingException;
import io.redismq.MqErrorHandler;
import io.redismq.MqListenerContainer;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Fetched;
import io.redismq.internal.spi.Outcome;
import io.redismq.internal.spi.RedisFailure;
import io.redismq.internal.spi.Traces;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts what one listener does, and tells the log and the alert handlers, off the coordinator and in order. */
final class Reporter {

    /** A source's verbs, each of which may be failing. */
    enum Verb {
        FETCH,
        SETTLE,
        RENEW
    }

    private static final Logger log = LoggerFactory.getLogger(MqListenerContainer.class);

    private final ListenerSettings settings;
    private final Alerts alerts;
    private final Executor serial;
    private final LogLimit retryLines = new LogLimit();
    private final LogLimit deadLines = new LogLimit();
    private final LogLimit otherLines = new LogLimit();
    private final Map<Verb, String> problems = new EnumMap<>(Verb.class);
    private long completed;
    private long retried;
    private long dead;
    private long duplicates;
    private long lost;

    Reporter(ListenerSettings settings, Alerts alerts, Executor workers) {
        this.settings = settings;
        this.alerts = alerts;
        this.serial = MoreExecutors.newSequentialExecutor(workers);
    }

    synchronized ListenerStatistics statistics(Dispatcher.Load load) {
        String problem = problems.values().stream().findFirst().orElse(null);
        return new ListenerStatistics(
                load.running(), load.buffered(), load.stuck(), completed, retried, dead, duplicates, lost, problem);
    }

    synchronized void forgetProblems() {
        problems.clear();
    }

    synchronized void verbEnded(Verb verb, @Nullable Throwable failure) {
        if (failure == null) {
            problems.remove(verb);
            return;
        }
        String problem = Traces.safe(failure);
        boolean news = !problems.containsValue(problem);
        problems.put(verb, problem);
        // The connection reports an outage once for all listeners.
        if (news && !RedisFailure.isOutage(failure)) {
            warn("cannot use " + settings.sources() + ", and will keep trying. " + problem);
        }
    }

    synchronized void fetched(Fetched fetched) {
        verbEnded(Verb.FETCH, fetched.failure());
        dead += fetched.buried().size();
        lost += fetched.lost();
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

    /** Calls {@code whenReported} once every alert for these deliveries is out. */
    synchronized void settled(List<Delivery> deliveries, Runnable whenReported) {
        // The leases may end here, and then no renewal would clear an old problem.
        problems.remove(Verb.RENEW);
        List<Delivery> failed = new ArrayList<>();
        int disowned = 0;
        for (Delivery delivery : deliveries) {
            Outcome outcome = delivery.outcome();
            if (delivery.answer() == Delivery.Answer.DISOWNED) {
                disowned += outcome instanceof Outcome.GiveBack ? 0 : 1;
            } else if (outcome == Outcome.Done.HANDLED) {
                completed++;
            } else if (outcome == Outcome.Done.DUPLICATE) {
                duplicates++;
            } else if (outcome instanceof Outcome.Retry) {
                retried++;
                failed.add(delivery);
            } else if (outcome instanceof Outcome.Dead) {
                dead++;
                failed.add(delivery);
            }
        }
        if (disowned > 0) {
            warn("finished " + disowned + " messages after their lease had gone to another instance; they run again");
        }
        if (failed.isEmpty()) {
            whenReported.run();
            return;
        }
        serial.execute(() -> {
            try {
                failed.forEach(this::announce);
            } finally {
                whenReported.run();
            }
        });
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
                        printable(delivery.id()),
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
                    printable(letter.messageId()),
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
        try {
            alert.raise();
        } catch (Throwable thrown) {
            warn("has an alert handler that failed: " + Traces.withoutMessages(thrown));
        }
    }

    private void warn(String what) {
        String note = otherLines.admit();
        if (note != null) {
            serial.execute(() -> log.warn("Listener '{}' {}{}", settings.id(), what, note));
        }
    }

    /** Producers choose ids, so one must not be able to forge a log line. */
    private static String printable(String id) {
        return "'" + Ascii.truncate(id, 100, "...").replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?") + "'";
    }
}
