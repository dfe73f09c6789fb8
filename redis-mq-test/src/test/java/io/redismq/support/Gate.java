package io.redismq.support;

import static com.google.common.base.Verify.verify;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Holds handlers until the test lets them go. */
public final class Gate {

    private final CountDownLatch latch = new CountDownLatch(1);

    public void open() {
        latch.countDown();
    }

    public void pass() throws InterruptedException, TimeoutException {
        if (!latch.await(2 * Bed.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new TimeoutException("The gate stayed shut");
        }
    }

    public void passIgnoringInterrupts() {
        verify(Uninterruptibles.awaitUninterruptibly(latch, Bed.PATIENCE.multipliedBy(2)), "The gate stayed shut");
    }
}
