package io.redismq.internal.store;

import io.redismq.QueueName;
import io.redismq.internal.redis.Unpacker;
import io.redismq.internal.spi.Delivery;
import io.redismq.internal.spi.Lease;
import io.redismq.internal.spi.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A lease as Redis keeps it: a token, a copy of its messages, and a mark for each one that is settled. */
final class QueueLease extends Lease {

    private static final byte OPEN = '0';
    private static final byte SETTLED = '1';

    private final QueueSource origin;
    private final QueueName queue;
    private final String token;
    private final long takenAt;
    private final byte[] marks;
    // The ids of the members that are pending in a stream's group: the first ones of a fresh lease.
    private final String[] pendingIds;
    private int open;
    private boolean inDoubt;
    private @Nullable Integer lastRecorded;

    private QueueLease(QueueSource origin, Reading reading, String token, long askedAt, Unpacker in) {
        super(askedAt);
        this.origin = origin;
        this.queue = reading.shard().queue();
        this.token = token;
        takenAt = in.number();
        open = in.array();
        marks = new byte[open];
        Arrays.fill(marks, OPEN);
        pendingIds = new String[isParked() ? 0 : Math.min(open, reading.mostPending())];
    }

    /** Reads a lease from its copy, and returns its members. */
    static List<Delivery> members(QueueSource origin, Reading reading, String token, byte[] copy, long askedAt) {
        var in = new Unpacker(copy);
        var lease = new QueueLease(origin, reading, token, askedAt, in);
        List<Delivery> members = new ArrayList<>(lease.open);
        if (lease.isParked()) {
            lease.readParked(in, members);
        } else {
            lease.readFresh(in, members);
        }
        return members;
    }

    @Override
    public Source origin() {
        return origin;
    }

    @Override
    public QueueName queue() {
        return queue;
    }

    String token() {
        return token;
    }

    boolean isParked() {
        return token.endsWith("p");
    }

    boolean isFreshEntries() {
        return pendingIds.length > 0;
    }

    /** The entry to acknowledge now that this member is settled, if there is one. */
    @Nullable
    String pendingId(int index) {
        return index <= pendingIds.length && index != anchor() ? pendingIds[index - 1] : null;
    }

    /** The entry that stayed pending for the members that never were, once they are all settled. */
    @Nullable
    String freedAnchorId() {
        return open == 0 && anchor() > 0 ? pendingIds[anchor() - 1] : null;
    }

    /** Redis's clock, carried forward from the fetch by this machine's stopwatch. */
    long now() {
        return takenAt + TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - fetchedAt());
    }

    void mark(int index) {
        if (marks[index - 1] == OPEN) {
            marks[index - 1] = SETTLED;
            open--;
        }
    }

    /** Null once every member is settled. */
    byte @Nullable [] marks() {
        return open == 0 ? null : marks;
    }

    void recorded(int index) {
        lastRecorded = index;
    }

    /** The member whose outcome Redis confirmed last. If Redis still has that one, it has all before it. */
    @Nullable
    Integer lastRecorded() {
        return lastRecorded;
    }

    List<String> pendingIds() {
        return IntStream.range(0, pendingIds.length)
                .filter(i -> marks[i] == OPEN || i + 1 == anchor())
                .mapToObj(i -> pendingIds[i])
                .toList();
    }

    /** A settle whose reply was lost may have ended the lease, so its absence no longer proves a new owner. */
    void doubt() {
        inDoubt = open == 0;
    }

    boolean isInDoubt() {
        return inDoubt;
    }

    private int anchor() {
        return marks.length > pendingIds.length ? pendingIds.length : 0;
    }

    private void readFresh(Unpacker in, List<Delivery> deliveries) {
        for (int index = 1; index <= marks.length; index++) {
            String id = "";
            if (isFreshEntries()) {
                in.array();
                id = in.text();
            }
            if (index <= pendingIds.length) {
                pendingIds[index - 1] = id;
            }
            byte[] body = isFreshEntries() ? in.packedStrings() : in.string();
            var stored = new StoredRecord(false, takenAt + index, 0, 0, 0, id, "", body);
            deliveries.add(new QueueDelivery(this, index, null, stored));
        }
    }

    private void readParked(Unpacker in, List<Delivery> deliveries) {
        String[] fields = new String[marks.length];
        Arrays.setAll(fields, i -> in.text());
        in.array();
        for (int index = 1; index <= fields.length; index++) {
            if (in.skipFalse()) {
                // Someone deleted the record and left its place in the schedule.
                mark(index);
            } else {
                deliveries.add(new QueueDelivery(this, index, fields[index - 1], StoredRecord.read(in.string())));
            }
        }
    }
}
