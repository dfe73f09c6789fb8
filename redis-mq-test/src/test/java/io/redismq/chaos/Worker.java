package io.redismq.chaos;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import io.redismq.ListenerSettings;
import io.redismq.chaos.Ledger.Event;
import io.redismq.setup.RedisMq;
import java.nio.file.Path;

/** Consumes every queue, fails where the plan says so, and writes each run in the ledger. */
final class Worker {

    private Worker() {}

    public static void main(String[] arguments) {
        Plan plan = Plan.fromSystemProperties();
        var ledger = new Ledger(Path.of(System.getProperty("ledger")), plan);
        int process = Integer.getInteger("process");
        RedisMq mq = Plan.library().build();
        for (Plan.Route route : Plan.Route.values()) {
            ListenerSettings settings = route.medium
                    .listener(route.name())
                    .ordered(route.ordered)
                    .concurrency(8)
                    .lease(Plan.LEASE)
                    .maxRetries(Plan.ATTEMPTS - 1)
                    .build();
            mq.listeners().register(settings, String.class, delivery -> {
                int message = Plan.messageOf(delivery.payload());
                ledger.add(Event.STARTED, message, delivery.attempt(), process);
                sleepUninterruptibly(plan.work(message));
                boolean fails = plan.fails(message, delivery.attempt());
                ledger.add(fails ? Event.FAILED : Event.HANDLED, message, delivery.attempt(), process);
                checkState(!fails, "as planned");
            });
        }
        Runtime.getRuntime().addShutdownHook(new Thread(mq::close));
        mq.start();
        System.out.println(Fleet.READY);
    }
}
