package io.redismq.faults;

import static io.redismq.support.Bed.eventually;
import static io.redismq.support.Bed.inBackground;
import static io.redismq.support.Bed.throughout;
import static io.redismq.support.TestQueue.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.redismq.BulkSendException;
import io.redismq.MqSender;
import io.redismq.SendException;
import io.redismq.SendException.Reason;
import io.redismq.SendResult;
import io.redismq.support.Bed;
import io.redismq.test.FaultProxy;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Sends to a Redis that has stopped answering. */
@Execution(ExecutionMode.CONCURRENT)
class StalledSendTest {

    @RegisterExtension
    final Bed bed = new Bed();

    private final RedisServer server = bed.closing(RedisServer.start());
    private final FaultProxy proxy = bed.use(FaultProxy.to(server));

    @Test
    void aSendThatTimesOutSaysWhetherItMayHaveBeenStored() {
        MqSender sender = connectedSender(Duration.ofSeconds(1));
        proxy.stallAll();

        CompletableFuture<SendResult> left = sender.sendAsync("left");
        CompletableFuture<SendResult> waited = sender.sendAsync("waited");

        assertThat(reasonOf(left)).isEqualTo(Reason.UNKNOWN);
        assertThat(reasonOf(waited)).isEqualTo(Reason.UNAVAILABLE);
        proxy.heal();
        eventually(() -> assertThat(sender.sendAsync("later")).succeedsWithin(Bed.PATIENCE));
        assertThat(server.commands().lrange("jobs", 0, -1)).contains("later").doesNotContain("waited");
    }

    @Test
    void aFullBufferMakesTheProducerWaitAndLosesNothing() {
        MqSender sender = connectedSender(Bed.PATIENCE);
        byte[] megabyte = new byte[1 << 20];
        List<CompletableFuture<SendResult>> accepted = new CopyOnWriteArrayList<>();
        proxy.stallAll();

        CompletableFuture<Void> producer =
                inBackground(() -> numbers(40).forEach(number -> accepted.add(sender.sendAsync(megabyte))));

        eventually(() -> assertThat(accepted).isNotEmpty());
        throughout(Duration.ofMillis(500), () -> assertThat(accepted).hasSizeLessThanOrEqualTo(32));
        proxy.heal();
        assertThat(producer).succeedsWithin(Bed.PATIENCE);
        assertThat(accepted).allSatisfy(send -> assertThat(send).succeedsWithin(Bed.PATIENCE));
        assertThat(server.commands().llen("jobs")).isEqualTo(41);
    }

    @Test
    void aBulkSendLargerThanTheBufferDoesNotWaitOutATimeoutForEachBufferful() {
        MqSender sender = connectedSender(Duration.ofSeconds(1));
        proxy.stallAll();

        CompletableFuture<Void> bulk = inBackground(() -> sender.sendAll(Collections.nCopies(5000, new byte[1 << 20])));

        assertThat(bulk)
                .failsWithin(Bed.PATIENCE)
                .withThrowableThat()
                .havingCause()
                .isInstanceOf(BulkSendException.class)
                .withMessageStartingWith("5000 of 5000 failed");
    }

    private MqSender connectedSender(Duration timeout) {
        MqSender sender =
                bed.instance(builder -> builder.sendTimeout(timeout)).template().list("jobs");
        eventually(() -> assertThat(sender.sendAsync("first")).succeedsWithin(Bed.PATIENCE));
        return sender;
    }

    private static Reason reasonOf(CompletableFuture<SendResult> send) {
        assertThat(send).failsWithin(Bed.PATIENCE);
        return ((SendException) catchThrowable(send::join).getCause()).reason();
    }
}
