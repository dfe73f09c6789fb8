package io.redismq.samples.benchmark;

import static io.redismq.samples.benchmark.Backlog.GROUP;
import static io.redismq.samples.benchmark.Backlog.KEY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.MoreExecutors;
import io.lettuce.core.RedisClient;
import io.lettuce.core.StreamMessage;
import io.lettuce.core.XGroupCreateArgs;
import io.lettuce.core.XReadArgs;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.redismq.samples.benchmark.Bench.Size;
import io.redismq.samples.benchmark.Figure.Acks;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnection.PipeliningFlushPolicy;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettucePoolingClientConfiguration;
import org.springframework.data.redis.connection.stream.MapRecord;
import org.springframework.data.redis.connection.stream.ReadOffset;
import org.springframework.data.redis.connection.stream.StreamOffset;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.stream.StreamMessageListenerContainer;
import org.springframework.data.redis.stream.StreamMessageListenerContainer.StreamMessageListenerContainerOptions;

/** The usual ways to consume from Redis without this library, each with its best settings. */
final class Peers implements AutoCloseable {

    private static final int CONSUMERS = 16;
    private static final int BATCH = 1000;

    final StringRedisTemplate template;
    private final Bench bench;
    private final LettuceConnectionFactory factory;

    Peers(Bench bench) {
        this.bench = bench;
        // Without a pool, each blocking call and each pipeline would open a connection.
        var pool = new GenericObjectPoolConfig<StatefulConnection<?, ?>>();
        pool.setMaxTotal(64);
        pool.setMaxIdle(64);
        factory = new LettuceConnectionFactory(
                new RedisStandaloneConfiguration(
                        bench.server.host(), bench.route.primaryPorts().get(0)),
                LettucePoolingClientConfiguration.builder().poolConfig(pool).build());
        factory.setPipeliningFlushPolicy(PipeliningFlushPolicy.buffered(BATCH));
        factory.start();
        template = new StringRedisTemplate(factory);
    }

    RedisClient lettuce() {
        return (RedisClient) factory.getRequiredNativeClient();
    }

    /** Spring's stream container with 16 consumers and batches of 1,000, acknowledging each entry. */
    Figure container() throws Exception {
        return container("tuned Spring container", Reading.BYTES, entry -> {});
    }

    Figure guardedContainer() throws Exception {
        return container("tuned Spring container with SET NX", Reading.BYTES, entry -> {
            String key = "guard:" + entry.getId();
            if (Boolean.TRUE.equals(template.opsForValue().setIfAbsent(key, "running", Duration.ofSeconds(30)))) {
                template.opsForValue().set(key, "done", Duration.ofDays(1));
            }
        });
    }

    Figure container(String name, int bytes, Consumer<MapRecord<String, String, String>> handler) throws Exception {
        int batch = Math.min(BATCH, 2_000_000 / bytes);
        return bench.once(
                name,
                () -> bench.rate(name, Acks.YES, Size.of(CONSUMERS * batch, bytes), count -> {
                    Backlog.STREAM.fill(bench, count, bytes);
                    var acked = new LongAdder();
                    try (var container = new Container(CONSUMERS, batch, handler, acked)) {
                        return bench.time(count, () -> {
                            container.start();
                            Bench.await(count, acked::sum);
                        });
                    }
                }));
    }

    /** A {@code StreamMessageListenerContainer} that acknowledges after the handler. */
    final class Container implements AutoCloseable {

        private final ExecutorService threads = Executors.newCachedThreadPool();
        private final StreamMessageListenerContainer<String, MapRecord<String, String, String>> container;

        Container(int consumers, int batch, Consumer<MapRecord<String, String, String>> handler, LongAdder acked) {
            createGroup();
            container = StreamMessageListenerContainer.create(
                    factory,
                    StreamMessageListenerContainerOptions.builder()
                            .batchSize(batch)
                            .pollTimeout(Duration.ofMillis(100))
                            .executor(threads)
                            .build());
            for (int i = 0; i < consumers; i++) {
                var consumer = org.springframework.data.redis.connection.stream.Consumer.from(GROUP, "c" + i);
                container.receive(consumer, StreamOffset.create(KEY, ReadOffset.lastConsumed()), entry -> {
                    handler.accept(entry);
                    acked.add(requireNonNull(template.opsForStream().acknowledge(GROUP, entry)));
                });
            }
        }

        void start() {
            container.start();
        }

        @Override
        public void close() {
            container.stop();
            MoreExecutors.shutdownAndAwaitTermination(threads, Duration.ofMinutes(1));
        }
    }

    /** One thread pops and 32 workers handle. A crash loses what was popped. */
    Figure popLoop() throws Exception {
        return bench.rate("BLPOP loop", Acks.NO, Size.of(256, Reading.BYTES), count -> {
            Backlog.LIST.fill(bench, count, Reading.BYTES);
            var handled = new LongAdder();
            ExecutorService workers = Executors.newFixedThreadPool(32);
            try {
                return bench.time(count, () -> {
                    for (int i = 0; i < count; i++) {
                        requireNonNull(template.opsForList().leftPop(KEY, Duration.ofSeconds(1)));
                        workers.execute(handled::increment);
                    }
                    Bench.await(count, handled::sum);
                });
            } finally {
                workers.shutdown();
            }
        });
    }

    /** The ceiling for streams: 4 threads read 1,000 and acknowledge them at once, with no dispatch or recovery. */
    @SuppressWarnings("unchecked") // Lettuce takes generic varargs.
    Figure bareLoop() throws Exception {
        String name = "bare XREADGROUP loop";
        byte[] key = KEY.getBytes(UTF_8);
        var consumer = io.lettuce.core.Consumer.from(GROUP.getBytes(UTF_8), "bare".getBytes(UTF_8));
        return bench.once(
                name,
                () -> bench.rate(name, Acks.YES, Size.of(4 * BATCH, Reading.BYTES), count -> {
                    Backlog.STREAM.fill(bench, count, Reading.BYTES);
                    createGroup();
                    var acked = new LongAdder();
                    Bench.Run run = bench.time(
                            count,
                            () -> Bench.inParallel(4, () -> {
                                try (var connection = lettuce().connect(ByteArrayCodec.INSTANCE)) {
                                    while (true) {
                                        String[] ids = connection
                                                .sync()
                                                .xreadgroup(
                                                        consumer,
                                                        XReadArgs.Builder.count(BATCH),
                                                        XReadArgs.StreamOffset.lastConsumed(key))
                                                .stream()
                                                .map(StreamMessage::getId)
                                                .toArray(String[]::new);
                                        if (ids.length == 0) {
                                            return;
                                        }
                                        acked.add(connection.sync().xack(key, consumer.getGroup(), ids));
                                    }
                                }
                            }));
                    Bench.expect(count, acked.sum(), "acknowledgements");
                    return run;
                }));
    }

    private void createGroup() {
        bench.redis().xgroupCreate(XReadArgs.StreamOffset.from(KEY, "0"), GROUP, XGroupCreateArgs.Builder.mkstream());
    }

    @Override
    public void close() {
        factory.destroy();
    }
}
