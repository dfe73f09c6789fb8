package io.redismq.internal.send;

import io.redismq.SendException;
import io.redismq.SendException.Reason;
import io.redismq.SendResult;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.Outgoing;
import io.redismq.internal.spi.Sink;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Function;
import java.util.function.Supplier;

/** The three ways to wait for writes: blocking, with a future, and in bulk. */
record Submitter(Sink sink, Callbacks callbacks) {

    SendResult await(Supplier<Outgoing> write) {
        var receipt = new Blocking();
        submit(write, receipt);
        try {
            return receipt.get();
        } catch (ExecutionException wrapper) {
            // Made anew, so that the stack trace is the caller's.
            var failure = (SendException) Futures.unwrap(wrapper);
            throw new SendException(failure.reason(), String.valueOf(failure.getMessage()), failure.getCause());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new SendException(
                    Reason.UNKNOWN, "The sender was interrupted; the message may still be stored", interrupted);
        }
    }

    <R> CompletableFuture<R> async(Supplier<Outgoing> write, Function<SendResult, R> view) {
        var future = new CompletableFuture<R>();
        submit(write, new Sink.Receipt() {
            @Override
            public void done(SendResult result) {
                callbacks.execute(() -> future.complete(view.apply(result)));
            }

            @Override
            public void failed(SendException failure) {
                callbacks.execute(() -> future.completeExceptionally(failure));
            }
        });
        return future;
    }

    <T> List<SendResult> awaitAll(Collection<? extends T> items, Function<T, Outgoing> write) {
        List<T> snapshot = new ArrayList<>(items);
        var bulk = new BulkReceipt(snapshot.size());
        for (int i = 0; i < snapshot.size(); i++) {
            T item = snapshot.get(i);
            SendException outage = bulk.outage();
            if (outage != null) {
                bulk.member(i).failed(outage);
            } else {
                submit(() -> write.apply(item), bulk.member(i));
            }
        }
        return bulk.await();
    }

    private void submit(Supplier<Outgoing> write, Sink.Receipt receipt) {
        Outgoing outgoing;
        try {
            outgoing = write.get();
        } catch (RuntimeException bad) {
            String message = "The message was refused: it cannot be encoded ("
                    + bad.getClass().getSimpleName() + ")";
            receipt.failed(new SendException(Reason.BAD_MESSAGE, message, bad));
            return;
        }
        sink.write(outgoing, receipt);
    }

    /** Only the waiting caller sees this future, so the I/O thread may complete it. */
    private static final class Blocking extends CompletableFuture<SendResult> implements Sink.Receipt {

        @Override
        public void done(SendResult result) {
            complete(result);
        }

        @Override
        public void failed(SendException failure) {
            completeExceptionally(failure);
        }

        @Override
        public boolean isAwaited() {
            return true;
        }
    }
}
