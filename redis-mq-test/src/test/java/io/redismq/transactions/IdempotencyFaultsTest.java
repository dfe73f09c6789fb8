package io.redismq.transactions;

import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.SetArgs;
import io.redismq.IdempotencyGuard.State;
import io.redismq.ListenerSettings;
import io.redismq.MqListenerContainer;
import io.redismq.MqSender;
import io.redismq.SendException;
import io.redismq.SendOptions;
import io.redismq.SendResult;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.test.FaultProxy;
import io.redismq.test.JavaProcess;
import io.redismq.test.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** The Redis guard and deduplication under crashes, lost replies and a full server. */
class IdempotencyFaultsTest {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final SendOptions ORDER_17 =
            SendOptions.builder().id("order-17").build();

    @RegisterExtension
    final Bed bed = new Bed();

    private final List<String> runs = new CopyOnWriteArrayList<>();

    private static ListenerSettings settings() {
        return ListenerSettings.builder("billing")
                .list("payments")
                .idempotencyKey("payload")
                .idempotencyScope("billing")
                .lease(Duration.ofSeconds(4))
                .maxRetries(0)
                .build();
    }

    private MqListenerContainer listen(RedisMq mq) {
        return mq.listeners().register(settings(), String.class, message -> runs.add(message.payload()));
    }

    /** Finishes every key but one, on which it hangs. */
    static final class Hanging {
        public static void main(String[] arguments) {
            var factory = new LettuceConnectionFactory(arguments[0], Integer.parseInt(arguments[1]));
            factory.start();
            RedisMq mq = RedisMq.builder(factory).build();
            mq.listeners().register(settings(), String.class, message -> {
                if (message.payload().equals("hangs")) {
                    System.out.println("hanging");
                    new CountDownLatch(1).await();
                }
            });
            mq.start();
        }
    }

    @Test
    void aCrashFreesTheKeyInProgressWithTheLeaseAndKeepsTheFinishedOne() {
        RedisServer server = bed.use(RedisServer.start());
        RedisMq mq = bed.instance();
        mq.template().list("payments").sendAll(List.of("finishes", "hangs"));
        JavaProcess child = bed.closing(JavaProcess.of(Hanging.class)
                .arguments(server.host(), String.valueOf(server.port()))
                .start());
        child.awaitLine("hanging");
        eventually(() -> assertThat(
                        mq.idempotencyGuard().begin("billing", "finishes", HOUR).state())
                .isEqualTo(State.DONE));
        child.kill();

        mq.template().list("payments").sendAll(List.of("finishes", "hangs"));
        MqListenerContainer listener = listen(mq);
        eventually(() -> assertThat(listener.statistics().duplicates()).isGreaterThanOrEqualTo(2));
        eventually(() -> assertThat(runs).containsExactly("hangs"));
        assertThat(bed.deadLetters()).isEmpty();
    }

    @Test
    void finishedKeysAndSentIdsSurviveVolatileLru() {
        RedisServer server = bed.use(RedisServer.builder()
                .config("maxmemory", "8mb")
                .config("maxmemory-policy", "volatile-lru")
                .start());
        RedisMq mq = bed.instance();
        MqListenerContainer listener = listen(mq);
        mq.template().list("payments").send("a", ORDER_17);
        eventually(() -> assertThat(listener.statistics().completed()).isOne());

        String cached = "x".repeat(50_000);
        IntStream.range(0, 1000).forEach(i -> server.commands().set("cache:" + i, cached, SetArgs.Builder.ex(HOUR)));
        assertThat(server.commands().dbsize()).isLessThan(200);

        assertThat(mq.template().list("payments").send("a", ORDER_17).status()).isEqualTo(SendResult.Status.DUPLICATE);
        mq.template().list("payments").send("a");
        eventually(() -> assertThat(listener.statistics().duplicates()).isOne());
        assertThat(runs).containsExactly("a");
    }

    @Test
    void aGuardedListenerDrainsAServerThatIsOutOfMemory() {
        RedisServer server = bed.use(RedisServer.start());
        RedisMq mq = bed.instance();
        MqListenerContainer listener = listen(mq);
        listener.stop();
        mq.template().list("payments").sendAll(List.of("a", "b", "a"));
        server.commands().configSet("maxmemory", "1");
        listener.start();
        eventually(() -> assertThat(listener.statistics().duplicates()).isOne());
        eventually(() -> assertThat(runs).containsExactlyInAnyOrder("a", "b"));
    }

    @Test
    void aResendAfterAnUnknownOutcomeStoresNothing() {
        RedisServer server = bed.closing(RedisServer.start());
        FaultProxy proxy = bed.use(FaultProxy.to(server));
        MqSender sender = bed.instance(builder -> builder.sendTimeout(Duration.ofSeconds(1)))
                .template()
                .list("payments");
        eventually(() -> assertThat(sender.sendAsync(
                        "warm", SendOptions.builder().id("warm").build()))
                .succeedsWithin(Bed.PATIENCE));
        proxy.swallowReplies();
        assertThatThrownBy(() -> sender.send("order", ORDER_17))
                .isInstanceOfSatisfying(
                        SendException.class,
                        failure -> assertThat(failure.isRefused()).isFalse());
        proxy.cut();
        proxy.heal();
        eventually(() -> assertThat(sender.sendAsync("order", ORDER_17))
                .succeedsWithin(Bed.PATIENCE)
                .extracting(SendResult::status)
                .isEqualTo(SendResult.Status.DUPLICATE));
        assertThat(server.commands().llen("payments")).isEqualTo(2);
    }

    @Test
    void cutConnectionsRepeatAndLoseNoKey() {
        RedisServer server = bed.closing(RedisServer.start());
        FaultProxy proxy = bed.use(FaultProxy.to(server));
        List<String> keys = IntStream.range(0, 3000).mapToObj(String::valueOf).toList();
        server.commands().rpush("payments", keys.toArray(String[]::new));
        server.commands().rpush("payments", keys.toArray(String[]::new));
        MqListenerContainer listener = bed.instance().listeners().register(settings(), String.class, message -> {
            runs.add(message.payload());
            if (message.payload().endsWith("500")) {
                proxy.cut();
            }
        });
        eventually(() -> assertThat(listener.statistics().duplicates()).isGreaterThanOrEqualTo(3000));
        eventually(() -> assertThat(runs.stream().sorted().toList())
                .isEqualTo(keys.stream().sorted().toList()));
    }
}
