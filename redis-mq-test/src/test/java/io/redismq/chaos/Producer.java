package io.redismq.chaos;

import io.redismq.SendException;
import io.redismq.SendOptions;
import io.redismq.SendResult;
import io.redismq.Task;
import io.redismq.chaos.Ledger.Event;
import io.redismq.setup.RedisMq;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;

/** Sends its waves, each message until it is confirmed. After a kill, its successor carries on from the ledger. */
final class Producer {

    private final Plan plan = Plan.fromSystemProperties();
    private final Ledger ledger = new Ledger(Path.of(System.getProperty("ledger")), plan);
    private final int process = Integer.getInteger("process");
    private final RedisMq mq =
            Plan.library().minReplicas(Integer.getInteger("replicas")).build();

    private Producer() {}

    public static void main(String[] arguments) throws InterruptedException {
        new Producer().run(Integer.getInteger("seat"), Long.getLong("pause"));
    }

    private void run(int seat, long pauseMillis) throws InterruptedException {
        var stored = new BitSet();
        ledger.entriesFrom(0)
                .filter(entry -> entry.event() == Event.STORED)
                .forEach(entry -> stored.set(entry.message()));
        mq.start();
        System.out.println(Fleet.READY);
        for (int wave = 0; wave < plan.waves(); wave++) {
            List<Integer> open = IntStream.range(wave * Plan.WAVE, Math.min((wave + 1) * Plan.WAVE, plan.messages()))
                    .filter(message -> !stored.get(message))
                    .boxed()
                    .toList();
            while (Plan.producerOf(wave) == seat && !open.isEmpty()) {
                if (wave < ledger.released()) {
                    open = unconfirmedAfterSending(open);
                }
                Thread.sleep(pauseMillis);
            }
        }
        Thread.currentThread().join();
    }

    private List<Integer> unconfirmedAfterSending(List<Integer> messages) {
        List<CompletableFuture<SendResult>> sends =
                messages.stream().map(this::send).toList();
        List<Integer> unconfirmed = new ArrayList<>();
        for (int i = 0; i < sends.size(); i++) {
            try {
                sends.get(i).join();
                ledger.add(Event.STORED, messages.get(i), 0, process);
            } catch (CompletionException failure) {
                if (((SendException) failure.getCause()).isRefused()) {
                    ledger.add(Event.REFUSED, messages.get(i), 0, process);
                }
                unconfirmed.add(messages.get(i));
            }
        }
        return unconfirmed;
    }

    private CompletableFuture<SendResult> send(int message) {
        ledger.add(Event.OFFERED, message, 0, process);
        Plan.Route route = Plan.route(message);
        String payload = Plan.payload(message);
        if (route == Plan.Route.TASKS) {
            return mq.template().tasks(route.name()).scheduleAsync(Task.of(payload, payload, plan.taskDelay(message)));
        }
        SendOptions options = route.ordered
                ? SendOptions.builder()
                        .id(payload)
                        .messageKey("key-" + Plan.key(message))
                        .build()
                : SendOptions.NONE;
        return route.medium.sender(mq, route.name()).sendAsync(payload, options);
    }
}
