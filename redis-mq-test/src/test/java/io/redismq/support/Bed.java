package io.redismq.support;

import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import io.redismq.DeadLetter;
import io.redismq.setup.RedisMq;
import io.redismq.setup.RedisMqBuilder;
import io.redismq.test.RedisDeployment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.awaitility.core.ThrowingRunnable;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.data.redis.core.StringRedisTemplate;

/** One test's keys and library instances. Register it as an instance field, with {@code @RegisterExtension}. */
public final class Bed implements AfterEachCallback {

    /** Generous, since only a failing test waits this long. */
    public static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final AtomicInteger TESTS = new AtomicInteger();
    // Plain, tagged and oddly braced, since each needs its own way to the key's slot.
    private static final List<String> CLUSTER_PREFIXES = List.of("t%d:", "{t%d}:", "t%d:a}b:", "t%d:a{}b:", "{{t%d}}:");

    private final String prefix = prefix(TESTS.incrementAndGet());
    private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();
    private final List<DeadLetter> deadLetters = Collections.synchronizedList(new ArrayList<>());
    private @Nullable RedisDeployment own;

    public static void eventually(ThrowingRunnable assertion) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .pollInSameThread()
                .atMost(PATIENCE)
                .untilAsserted(assertion);
    }

    /** For what must not happen: fails as soon as the assertion does, and otherwise takes the whole time. */
    public static void throughout(Duration time, Runnable assertion) {
        long end = System.nanoTime() + time.toNanos();
        do {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
            assertion.run();
        } while (System.nanoTime() - end < 0);
    }

    /** Runs an action that blocks, on a thread of its own. */
    public static CompletableFuture<Void> inBackground(Runnable action) {
        return CompletableFuture.runAsync(action, task -> new Thread(task).start());
    }

    /** Makes this test use a deployment of its own, which it may break, and closes it afterwards. */
    public <D extends RedisDeployment> D use(D deployment) {
        own = closing(deployment);
        return deployment;
    }

    public <T extends AutoCloseable> T closing(T resource) {
        opened.push(resource);
        return resource;
    }

    public RedisDeployment deployment() {
        return own != null ? own : Deployments.shared();
    }

    /** Another program's view of Redis. */
    public StringRedisTemplate redis() {
        return new StringRedisTemplate(own != null ? own.connectionFactory() : Deployments.unrestricted());
    }

    /** A key that no other test uses. */
    public String key(String name) {
        return prefix + name;
    }

    /** A started instance, so listeners start as they are registered. */
    public RedisMq instance() {
        return instance(builder -> builder);
    }

    public RedisMq instance(UnaryOperator<RedisMqBuilder> settings) {
        RedisMqBuilder builder = RedisMq.builder(deployment().connectionFactory())
                .shutdownTimeout(Duration.ofSeconds(5))
                .deadLetterHandler(deadLetters::add);
        RedisMq mq = closing(settings.apply(builder).build());
        mq.start();
        return mq;
    }

    /** The dead letters that this test's instances have made so far. */
    public List<DeadLetter> deadLetters() {
        return List.copyOf(deadLetters);
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    private static String prefix(int test) {
        return CLUSTER_PREFIXES
                .get(Deployments.isCluster() ? test % CLUSTER_PREFIXES.size() : 0)
                .formatted(test);
    }
}
