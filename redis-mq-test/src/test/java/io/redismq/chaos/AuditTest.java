package io.redismq.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.chaos.Fault.Excuses;
import io.redismq.chaos.Fault.Strike;
import io.redismq.chaos.Ledger.Entry;
import io.redismq.chaos.Ledger.Event;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A clean chaos run means something only if the audit can fail. */
class AuditTest {

    private static final Plan PLAN = new Plan(1, 200);
    private static final int TASK = 40;
    private static final int ORDERED = 60;

    private final List<Entry> ledger = new ArrayList<>();
    private final Set<Integer> dead = new HashSet<>();

    @Test
    @Tag("heavy")
    void aMessageStolenFromRedisIsReportedLost(@TempDir Path directory) {
        try (Arena arena = Arena.standalone();
                var run = new ChaosRun(arena, PLAN, 0, directory)) {
            run.hireProducers();
            run.awaitAllStored();
            String stolen = arena.primaries().get().get(0).commands().rpop("LIST");

            run.hireWorkers();

            assertThat(run.audit()).containsExactly("Message " + Plan.messageOf(stolen) + " of LIST is lost");
        }
    }

    @Test
    void aRepeatNeedsAFaultThatStruckItsWorkerAtThatTime() {
        sendAndHandleAll();
        run(0, 9000);

        assertThat(violations(new Strike("kill", Excuses.VICTIM, 1, 2100, 2200)))
                .isEmpty();
        assertThat(violations(
                        new Strike("kill of another", Excuses.VICTIM, 2, 2100, 2200),
                        new Strike("harmless", Excuses.NOBODY, 1, 2100, 2200),
                        new Strike("much later", Excuses.EVERYONE, 1, 5000, 6000)))
                .singleElement()
                .asString()
                .startsWith("Message 0 of LIST was repeated");
    }

    @Test
    void aStartBeforeThePredecessorIsSettledIsReported() {
        sendAndHandleAll();
        Entry settled = new Entry(Event.HANDLED, ORDERED, 1, 1, 2000);
        ledger.remove(settled);
        ledger.add(settled);

        assertThat(violations())
                .containsExactly("Message 160 of ORDERED_LIST started before its predecessor 60 was settled");
    }

    @Test
    void anEarlyTaskIsReported() {
        sendAndHandleAll();
        ledger.replaceAll(entry -> entry.message() == TASK ? new Entry(entry.event(), TASK, 1, 1, 1000) : entry);

        assertThat(violations()).containsExactly("Message 40 of TASKS ran early");
    }

    @Test
    void anInnocentDeadLetterIsReported() {
        sendAndHandleAll();
        dead.add(0);

        assertThat(violations()).containsExactly("Message 0 of LIST is a dead letter through no fault of its own");
    }

    private void sendAndHandleAll() {
        for (int message = 0; message < PLAN.messages(); message++) {
            ledger.add(new Entry(Event.OFFERED, message, 0, 0, 1000));
            ledger.add(new Entry(Event.STORED, message, 0, 0, 1000));
            run(message, 2000);
            if (PLAN.isDoomed(message)) {
                dead.add(message);
            }
        }
    }

    private void run(int message, long time) {
        ledger.add(new Entry(Event.STARTED, message, 1, 1, time));
        ledger.add(new Entry(Event.HANDLED, message, 1, 1, time));
    }

    private List<String> violations(Strike... strikes) {
        return new Audit(PLAN, ledger.stream(), List.of(strikes), dead).violations();
    }
}
