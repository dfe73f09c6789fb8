package io.redismq.internal.feature.admin;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import io.redismq.DeadLetter;
import io.redismq.QueueName;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Reply;
import io.redismq.internal.redis.Request;
import io.redismq.internal.spi.Micros;
import io.redismq.internal.spi.Tokens;
import io.redismq.internal.store.StoredRecord;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads, redrives and deletes dead letters.
 *
 * @param readable the size of the largest record that may leave Redis
 */
record DeadLetters(Redis redis, Directory directory, int readable) {

    private static final String REDRIVE = "redrive";
    private static final String DELETE = "delete-letters";

    Optional<DeadLetter> find(QueueName queue, String id) {
        for (Place place : owners(queue)) {
            Reply reply = redis.await(place.call("letter", request(place).with("id", id)));
            if (reply.hasNext()) {
                long diedAt = reply.number();
                byte[] record = reply.bytesOrNull();
                String cause = reply.text();
                String stackTrace = reply.text();
                return Optional.of(
                        record != null
                                ? StoredRecord.read(record).asDeadLetter(id, queue, cause, stackTrace, diedAt)
                                : new DeadLetter(
                                        id,
                                        queue,
                                        id,
                                        null,
                                        Map.of(),
                                        new byte[0],
                                        Map.of(),
                                        cause,
                                        stackTrace,
                                        0,
                                        Micros.toInstant(diedAt)));
            }
        }
        return Optional.empty();
    }

    boolean redrive(QueueName queue, String id) {
        requireRedrivable(queue);
        return one(REDRIVE, queue, id);
    }

    long redriveAll(QueueName queue) {
        requireRedrivable(queue);
        return owners(queue).stream().mapToLong(place -> all(REDRIVE, place)).sum();
    }

    boolean delete(QueueName queue, String id) {
        return one(DELETE, queue, id);
    }

    long deleteAll(QueueName queue) {
        return owners(queue).stream().mapToLong(place -> all(DELETE, place)).sum();
    }

    private boolean one(String script, QueueName queue, String id) {
        for (Place place : owners(queue)) {
            Step step = step(script, place, request(place).with("id", id));
            checkState(
                    step.oversize() == 0,
                    "Dead letter %s is over max-message-size. Raise that for the whole fleet, then redrive it.",
                    id);
            checkState(
                    step.superseded() == 0,
                    "A newer task has the id of dead letter %s. Cancel it or let it finish, then redrive.",
                    id);
            if (step.done() > 0) {
                return true;
            }
        }
        return false;
    }

    /** Stops at the letters that were there at first, so it ends even if they die again at once. */
    private long all(String script, Place place) {
        Step step = step(script, place, request(place).with("skip", 0));
        long atFirst = step.left();
        long done = step.done();
        long skipped = step.skipped();
        while (done + skipped < atFirst && step.done() + step.skipped() > 0) {
            step = step(script, place, request(place).with("skip", skipped).with("upTo", step.upTo()));
            done += step.done();
            skipped += step.skipped();
        }
        return done;
    }

    private Step step(String script, Place place, Request request) {
        Reply reply = redis.await(place.call(script, request.with("token", Tokens.next())));
        return new Step(reply.number(), reply.number(), reply.number(), reply.number(), reply.number());
    }

    private Request request(Place place) {
        return place.request().with("readable", readable);
    }

    private List<Place> owners(QueueName queue) {
        return directory.places(queue).stream()
                .filter(place -> !place.isGuest())
                .toList();
    }

    private static void requireRedrivable(QueueName queue) {
        checkArgument(
                !Directory.isBroadcast(queue),
                "The dead letters of %s cannot be redriven, since the broadcast reader that failed may be gone",
                queue);
    }

    private record Step(long upTo, long left, long done, long oversize, long superseded) {

        long skipped() {
            return oversize + superseded;
        }
    }
}
