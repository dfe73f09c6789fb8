package io.redismq.samples.iot;

import io.redismq.MqBatch;
import io.redismq.MqBatchListener;
import io.redismq.MqMessage;
import org.springframework.stereotype.Component;

/** Inserts a batch at a time. application.yaml makes it ordered by device. */
@Component("readings")
final class ReadingListener implements MqBatchListener<Reading> {

    private final ReadingTable table;

    ReadingListener(ReadingTable table) {
        this.table = table;
    }

    @Override
    public void onBatch(MqBatch<Reading> batch) {
        batch.messages().forEach(ReadingListener::failOnce);
        table.insert(batch.payloads());
    }

    /** The library isolates this reading and retries it. Its device waits meanwhile, and the others go on. */
    private static void failOnce(MqMessage<Reading> message) {
        Reading reading = message.payload();
        if (reading.device().equals("device-7") && reading.sequence() == 3 && message.attempt() == 1) {
            throw new IllegalStateException("The row is locked");
        }
    }
}
