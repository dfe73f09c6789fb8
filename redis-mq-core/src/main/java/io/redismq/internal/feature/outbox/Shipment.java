package io.redismq.internal.feature.outbox;

import io.redismq.SendException;
import io.redismq.SendResult;
import io.redismq.internal.feature.outbox.OutboxTable.Waiting;
import io.redismq.internal.spi.Outgoing;
import io.redismq.internal.spi.Sink;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Sends one batch of rows in waves. A wave has one row of each lane, and the next starts when Redis has answered, so
 * no row overtakes one of its lane that failed.
 */
final class Shipment {
    private final OutboxTable table;
    private final Sink sink;
    private final Turn turn;
    private final Pauses pauses;
    private final List<Long> sent = new ArrayList<>();
    private final Map<Long, Map.Entry<Waiting, SendException>> firstFailures = new HashMap<>();

    Shipment(OutboxTable table, Sink sink, Turn turn, Pauses pauses) {
        this.table = table;
        this.sink = sink;
        this.turn = turn;
        this.pauses = pauses;
    }

    /** Deletes the rows that Redis has confirmed. The others stay. */
    void send(List<Waiting> rows) {
        try {
            for (List<Waiting> wave : waves(rows)) {
                if (!sendWave(wave)) {
                    break;
                }
            }
        } finally {
            firstFailures.values().forEach(failed -> pauses.failed(failed.getKey(), failed.getValue()));
            table.delete(sent);
        }
    }

    private static List<List<Waiting>> waves(List<Waiting> rows) {
        List<List<Waiting>> waves = new ArrayList<>();
        Map<Long, Integer> depths = new HashMap<>();
        for (Waiting waiting : rows) {
            int depth = depths.merge(waiting.row().lane(), 1, Integer::sum);
            if (depth > waves.size()) {
                waves.add(new ArrayList<>());
            }
            waves.get(depth - 1).add(waiting);
        }
        return waves;
    }

    /** False if the turn was lost. */
    private boolean sendWave(List<Waiting> wave) {
        List<Answer> answers = new ArrayList<>(wave.size());
        try {
            for (Waiting waiting : wave) {
                if (firstFailures.containsKey(waiting.row().destination())
                        || firstFailures.containsKey(waiting.row().lane())) {
                    continue;
                }
                Optional<Outgoing> write = load(waiting);
                if (!turn.keep()) {
                    return false;
                }
                write.ifPresent(outgoing -> answers.add(start(waiting, outgoing)));
            }
            return true;
        } finally {
            answers.forEach(this::await);
        }
    }

    private Optional<Outgoing> load(Waiting waiting) {
        try {
            return table.load(waiting);
        } catch (SendException unreadable) {
            stop(waiting, unreadable);
            return Optional.empty();
        }
    }

    private Answer start(Waiting waiting, Outgoing outgoing) {
        var answer = new Answer(waiting, new CompletableFuture<>());
        try {
            sink.write(outgoing, answer);
        } catch (RuntimeException damaged) {
            answer.failed(new SendException(SendException.Reason.BAD_MESSAGE, "The row is damaged", damaged));
        }
        // With a full send buffer, each further row would wait out the timeout as well.
        answer.failure().getNow(Optional.empty()).ifPresent(failure -> stop(waiting, failure));
        return answer;
    }

    private void await(Answer answer) {
        Waiting waiting = answer.waiting();
        answer.failure().join().ifPresentOrElse(failure -> stop(waiting, failure), () -> {
            sent.add(waiting.id());
            pauses.sent(waiting.row());
        });
    }

    private void stop(Waiting waiting, SendException failure) {
        firstFailures.putIfAbsent(Pauses.reach(waiting.row(), failure), Map.entry(waiting, failure));
    }

    /** Every write is answered within the send timeout. */
    private record Answer(Waiting waiting, CompletableFuture<Optional<SendException>> failure) implements Sink.Receipt {
        @Override
        public void done(SendResult result) {
            failure.complete(Optional.empty());
        }

        @Override
        public void failed(SendException cause) {
            failure.complete(Optional.of(cause));
        }
    }
}
