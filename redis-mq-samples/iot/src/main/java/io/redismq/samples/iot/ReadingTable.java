package io.redismq.samples.iot;

import java.time.Duration;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;

/** Stands for a database table, and counts the readings that do not follow their predecessor. */
@Component
final class ReadingTable {

    private final Map<String, Integer> lastSequence = new HashMap<>();
    private final IntSummaryStatistics inserts = new IntSummaryStatistics();
    private final Semaphore rows = new Semaphore(0);
    private int outOfOrder;

    synchronized void insert(List<Reading> readings) {
        for (Reading reading : readings) {
            if (reading.sequence() != lastSequence.getOrDefault(reading.device(), 0) + 1) {
                outOfOrder++;
            }
            lastSequence.put(reading.device(), reading.sequence());
        }
        inserts.accept(readings.size());
        rows.release(readings.size());
    }

    void awaitRows(int count, Duration limit) throws InterruptedException {
        if (!rows.tryAcquire(count, limit.toMillis(), TimeUnit.MILLISECONDS)) {
            throw new IllegalStateException("Expected " + count + " readings. " + summary());
        }
    }

    synchronized String summary() {
        return "Stored %s readings of %s devices, %s out of order, in %s inserts of up to %s rows."
                .formatted(inserts.getSum(), lastSequence.size(), outOfOrder, inserts.getCount(), inserts.getMax());
    }
}
