package io.redismq.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.redismq.RedisMqTemplate;
import io.redismq.SendException;
import io.redismq.SendOptions;
import io.redismq.TaskOptions;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.test.FaultProxy;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MinReplicasTest {

    @RegisterExtension
    final Bed bed = new Bed();

    private final RedisServer primary = bed.use(
            RedisServer.builder().config("repl-diskless-sync-delay", "0").start());
    private final FaultProxy replication = bed.closing(FaultProxy.to(primary));
    private final RedisServer replica = bed.closing(RedisServer.builder()
            .config("replicaof", primary.host(), Integer.toString(replication.port()))
            .start());
    private final Traffic traffic = new Traffic();

    @BeforeEach
    void awaitReplica() {
        primary.commands().set("replicated", "yes");
        assertThat(primary.commands().waitForReplication(1, Bed.PATIENCE.toMillis()))
                .isOne();
    }

    @Test
    void nothingConfirmedIsLostWhenALaggingReplicaIsPromoted() {
        RedisMq careful = careful();
        replication.delay(Duration.ofMillis(100));
        traffic.send(careful, 50);

        replication.refuse();
        assertThat(Traffic.failuresOfSending(careful, () -> {})).noneMatch(SendException::isRefused);
        primary.kill();
        replica.commands().replicaofNoOne();

        RedisMq survivor =
                bed.closing(RedisMq.builder(replica.connectionFactory()).build());
        survivor.start();
        traffic.listen(survivor);
        traffic.awaitEachHandledOnce(List.of(replica));
    }

    @Test
    void oneWaitCoversAWholeGroupOfSends() {
        traffic.send(careful(), 1000);

        assertThat(Info.calls(primary, "wait")).isBetween(4L, 1000L);
    }

    @Test
    void aRepeatIsNotConfirmedWhileTheReplicaLacksTheFirst() {
        SendOptions once = SendOptions.builder().id("once").build();
        TaskOptions ifAbsent = TaskOptions.builder().ifAbsent().build();
        List<Consumer<RedisMqTemplate>> writes = List.of(
                mq -> mq.list("list").send("m", once),
                mq -> mq.stream("stream").send("m", once),
                mq -> mq.tasks("tasks").schedule("once", "m", Duration.ofHours(1), ifAbsent),
                mq -> mq.tasks("tasks").cancel("once"));
        replication.stallAll();

        for (Consumer<RedisMqTemplate> write : writes) {
            write.accept(bed.instance().template());

            assertThatThrownBy(() -> write.accept(careful().template()))
                    .hasMessageContaining("0 of the 1 replicas of send.min-replicas");
        }
    }

    private RedisMq careful() {
        return bed.instance(builder -> builder.minReplicas(1).sendTimeout(Duration.ofSeconds(2)));
    }
}
