package io.redismq.stream;

import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.Inbox;
import io.redismq.support.TestStream;
import io.redismq.test.FaultProxy;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Streams on a server that the test may flush or cut off. */
@Execution(ExecutionMode.CONCURRENT)
class StreamFaultTest {

    @RegisterExtension
    final Bed bed = new Bed();

    private final TestStream stream = new TestStream(bed);

    @Test
    void theStreamAndGroupComeBackAfterAFlush() {
        RedisServer server = bed.use(RedisServer.start());
        Inbox<String> inbox = Inbox.of(bed.instance(), stream.group("g").startFrom("latest"));
        eventually(() -> assertThat(stream.groups()).hasSize(1));
        stream.add("before");
        inbox.awaitCompleted(1);

        server.commands().flushall();
        stream.add("after");

        assertThat(inbox.awaitCompleted(2)).containsExactly("before", "after");
    }

    @ParameterizedTest(name = "until its group is dropped: {0}")
    @ValueSource(booleans = {false, true})
    void aBroadcastListenerMissesNothingAcrossADisconnect(boolean outlastsItsGroup) {
        FaultProxy proxy = bed.closing(FaultProxy.to(bed.use(RedisServer.start())));
        RedisMq sender = bed.instance();
        RedisMq remote = bed.closing(RedisMq.builder(proxy.connectionFactory()).build());
        remote.start();
        Duration lease = Duration.ofSeconds(outlastsItsGroup ? 1 : 30);
        Inbox<String> inbox = Inbox.of(remote, stream.broadcast().concurrency(1).lease(lease));
        eventually(() -> assertThat(stream.groups()).hasSize(1));
        stream.send(sender, List.of("before"));
        inbox.awaitCompleted(1);

        proxy.refuse();
        stream.send(sender, List.of("during"));
        eventually(() -> assertThat(inbox.statistics().problem()).isNotNull());
        eventually(() -> assertThat(stream.groups()).hasSize(outlastsItsGroup ? 0 : 1));
        proxy.heal();
        stream.send(sender, List.of("after"));

        assertThat(inbox.awaitCompleted(3)).containsExactly("before", "during", "after");
    }
}
