package io.redismq.internal.send;

import io.redismq.BulkSendException;
import io.redismq.SendException;
import io.redismq.SendException.Reason;
import io.redismq.SendResult;
import io.redismq.internal.spi.Sink;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Gathers the fates of a bulk call's members. */
final class BulkReceipt {

    private final SendResult[] results;
    private final SortedMap<Integer, SendException> failures = new TreeMap<>();
    private final AtomicInteger waiting;
    private final CompletableFuture<Boolean> all = new CompletableFuture<>();
    private volatile @Nullable SendException outage;

    BulkReceipt(int size) {
        results = new SendResult[size];
        waiting = new AtomicInteger(size + 1);
    }

    Sink.Receipt member(int index) {
        return new Sink.Receipt() {
            @Override
            public void done(SendResult result) {
                results[index] = result;
                countDown();
            }

            @Override
            public void failed(SendException failure) {
                if (outage == null && (failure.reason() == Reason.UNAVAILABLE || !failure.isRefused())) {
                    String message = "The message was refused: an earlier one of the same call did not reach Redis";
                    outage = new SendException(Reason.UNAVAILABLE, message, failure);
                }
                synchronized (failures) {
                    failures.put(index, failure);
                }
                countDown();
            }
        };
    }

    /** Set once Redis is out of reach: the rest would each wait out the timeout, a bufferful at a time. */
    @Nullable
    SendException outage() {
        return outage;
    }

    /** Each member ends within the send timeout, so this does too. */
    List<SendResult> await() {
        countDown();
        all.join();
        if (!failures.isEmpty()) {
            throw new BulkSendException(results.length, failures);
        }
        return Collections.unmodifiableList(Arrays.asList(results));
    }

    private void countDown() {
        if (waiting.decrementAndGet() == 0) {
            all.complete(true);
        }
    }
}
