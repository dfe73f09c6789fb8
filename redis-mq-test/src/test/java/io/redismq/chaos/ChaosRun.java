package io.redismq.chaos;

import static com.google.common.base.Preconditions.checkState;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Lists;
import com.google.common.collect.TreeMultiset;
import io.redismq.chaos.Ledger.Event;
import io.redismq.support.Leftovers;
import io.redismq.test.RedisServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.awaitility.core.ConditionTimeoutException;

/** Sends a plan's messages through one deployment, strikes it while they flow, and audits what happened. */
final class ChaosRun implements AutoCloseable {

    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final Pattern PAYLOAD = Pattern.compile("<\\d+>");
    // How long the messages that go with one fault take to send, if nothing holds them up.
    private static final int SENDING_MILLIS = 1000;

    private final Arena arena;
    private final Plan plan;
    private final Ledger ledger;
    private final Fleet fleet;
    private final int rounds;
    private final List<Fault.Strike> strikes = new ArrayList<>();
    private final long startedAt = System.nanoTime();
    private List<Fleet.Seat> producers = List.of();
    private List<Fleet.Seat> workers = List.of();
    private int victim;

    /** @param faults how many will strike */
    ChaosRun(Arena arena, Plan plan, int faults, Path directory) {
        this.arena = arena;
        this.plan = plan;
        rounds = faults;
        Path file = directory.resolve("ledger");
        ledger = new Ledger(file, plan);
        Map<String, String> properties = new HashMap<>(plan.properties());
        properties.put("ledger", file.toString());
        properties.put("replicas", Integer.toString(arena.replicas()));
        properties.put("pause", Integer.toString(Math.max(1, SENDING_MILLIS * Plan.PRODUCERS * faults / plan.waves())));
        fleet = new Fleet(properties, arena.ways());
    }

    void hireProducers() {
        producers = fleet.hire(Producer.class);
    }

    void hireWorkers() {
        workers = fleet.hire(Worker.class);
    }

    /** Each kind strikes once before any comes again: the deployment's own, then the common ones. */
    void strike(Random random) {
        List<Fault> common =
                arena.commonFaults(() -> pickVictim(random), () -> producers.get(random.nextInt(Fleet.SEATS)));
        List<Fault> deck = new ArrayList<>();
        while (strikes.size() < rounds) {
            if (deck.isEmpty()) {
                for (List<Fault> suit : List.of(arena.faults(), common)) {
                    int first = deck.size();
                    deck.addAll(suit);
                    Collections.shuffle(deck.subList(first, deck.size()), random);
                }
            }
            Fault fault = deck.remove(0);
            awaitTraffic(plan.waves() * (strikes.size() + 1) / rounds);
            long from = System.currentTimeMillis();
            fault.strike().run();
            strikes.add(new Fault.Strike(fault.name(), fault.excuses(), victim, from, System.currentTimeMillis()));
        }
    }

    void awaitAllStored() {
        ledger.release(plan.waves());
        waitFor(() -> ledger.entriesFrom(0)
                        .filter(entry -> entry.event() == Event.STORED)
                        .count()
                == plan.messages());
    }

    /** Waits until Redis is drained, prints the figures, and returns the broken promises. */
    List<String> audit() {
        awaitAllStored();
        waitFor(() -> Leftovers.on(arena.primaries().get()).isEmpty());
        List<String> violations = new ArrayList<>(fleet.casualties());
        Leftovers.on(arena.primaries().get()).forEach(key -> violations.add("Unfinished work is left in " + key));
        Set<Integer> dead = deadLetters();
        var audit = new Audit(plan, ledger.entriesFrom(0), strikes, dead);
        violations.addAll(audit.violations());
        System.out.printf(
                "Chaos on %s, seed %d: %d messages, %d faults, %d dead letters, %d repeats, %d violations, %d s%n  %s%n",
                arena.name(),
                plan.seed(),
                plan.messages(),
                strikes.size(),
                dead.size(),
                audit.repeats(),
                violations.size(),
                Duration.ofNanos(System.nanoTime() - startedAt).toSeconds(),
                TreeMultiset.create(Lists.transform(strikes, Fault.Strike::name)));
        return violations;
    }

    List<Fault.Strike> strikes() {
        return strikes;
    }

    @Override
    public void close() {
        fleet.close();
    }

    private Fleet.Seat pickVictim(Random random) {
        Fleet.Seat seat = workers.get(random.nextInt(Fleet.SEATS));
        victim = seat.id();
        return seat;
    }

    /** Releases more waves, and returns once one of their messages has run. */
    private void awaitTraffic(int waves) {
        int firstEntry = ledger.size();
        int firstMessage = ledger.released() * Plan.WAVE;
        ledger.release(waves);
        checkState(
                waitFor(() -> ledger.entriesFrom(firstEntry)
                        .anyMatch(entry -> entry.event() == Event.HANDLED && entry.message() >= firstMessage)),
                "Messages have stopped flowing after %s. %s",
                strikes,
                fleet.casualties());
    }

    /** The condition must hold twice in a row, since a look at several keys is not atomic. */
    private static boolean waitFor(BooleanSupplier condition) {
        try {
            await().pollInSameThread()
                    .pollInterval(Duration.ofMillis(50))
                    .atMost(PATIENCE)
                    .during(Duration.ofMillis(1))
                    .until(condition::getAsBoolean);
            return true;
        } catch (ConditionTimeoutException late) {
            return false;
        }
    }

    private Set<Integer> deadLetters() {
        return arena.primaries().get().stream()
                .map(RedisServer::commands)
                .flatMap(redis -> redis.keys("*:mq:letters*").stream().flatMap(key -> redis.hvals(key).stream()))
                .map(letter -> PAYLOAD.matcher(letter)
                        .results()
                        .reduce((first, last) -> last)
                        .orElseThrow())
                .map(payload -> Plan.messageOf(payload.group()))
                .collect(Collectors.toSet());
    }
}
