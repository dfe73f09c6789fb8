package io.redismq.internal.listener;

import io.redismq.ListenerSettings;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.Outcome;
import io.redismq.internal.spi.Run;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;

/** One call of a user's listener, and what its return means. */
final class Invocation {

    private final Run run;
    private boolean settledByStage;
    private Set<Delivery> staged = Set.of();

    Invocation(Run run) {
        this.run = run;
    }

    void settle(Delivery delivery, Outcome outcome) {
        run.settle(delivery, outcome);
    }

    void settleWhen(CompletionStage<?> stage) {
        settledByStage = true;
        stage.whenComplete((value, thrown) -> {
            if (thrown == null) {
                run.succeed();
            } else {
                run.fail(Futures.unwrap(thrown));
            }
        });
    }

    /** For one member: its stage decides for it alone. */
    void settleWhen(Delivery delivery, CompletionStage<?> stage) {
        if (run.deliveries().size() == 1) {
            settleWhen(stage);
            return;
        }
        synchronized (this) {
            staged = staged.isEmpty() ? ConcurrentHashMap.newKeySet() : staged;
            staged.add(delivery);
        }
        stage.whenComplete((value, thrown) -> run.settle(
                delivery, thrown == null ? Outcome.Done.HANDLED : new Outcome.Failed(Futures.unwrap(thrown))));
    }

    void returned(ListenerSettings.Ack ack) {
        if (ack == ListenerSettings.Ack.MANUAL || settledByStage) {
            return;
        }
        if (staged.isEmpty()) {
            run.succeed();
        } else {
            run.deliveries().stream()
                    .filter(delivery -> !staged.contains(delivery))
                    .forEach(delivery -> run.settle(delivery, Outcome.Done.HANDLED));
        }
    }
}
