package io.redismq.chaos;

import io.redismq.setup.RedisMq;
import io.redismq.setup.RedisMqBuilder;
import io.redismq.support.Medium;
import io.redismq.test.RedisDeployment;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * What a seed says of each message. Messages are numbered, and leave in waves: one for each of 20 keys in each queue.
 * A group of five waves has the same keys and the same producer, who finishes each wave before the next.
 */
record Plan(long seed, int messages) {

    static final int PRODUCERS = 2;
    static final int ATTEMPTS = 3;
    static final Duration LEASE = Duration.ofSeconds(3);
    static final int WAVE = 100;

    private static final List<Route> ROUTES = List.of(Route.values());
    private static final int KEYS = 1000;
    private static final int KEYS_PER_WAVE = WAVE / ROUTES.size();
    private static final int WAVES_PER_GROUP = 5;

    /** The queues. */
    enum Route {
        LIST(Medium.LIST, false, 1),
        STREAM(Medium.STREAM, false, 3),
        TASKS(Medium.TASKS, false, 1),
        ORDERED_LIST(Medium.LIST, true, 3),
        ORDERED_STREAM(Medium.STREAM, true, 1);

        final Medium medium;
        final boolean ordered;
        final int partitions;

        Route(Medium medium, boolean ordered, int partitions) {
            this.medium = medium;
            this.ordered = ordered;
            this.partitions = partitions;
        }
    }

    static Plan fromSystemProperties() {
        return new Plan(Long.getLong("plan.seed"), Integer.getInteger("plan.messages"));
    }

    static RedisMqBuilder library() {
        RedisMqBuilder builder = RedisMq.builder(RedisDeployment.connect(System.getProperties()));
        ROUTES.stream()
                .filter(route -> route.partitions > 1)
                .forEach(route -> builder.destination(route.medium
                        .destination(route.name())
                        .partitions(route.partitions)
                        .build()));
        return builder;
    }

    Map<String, String> properties() {
        return Map.of("plan.seed", Long.toString(seed), "plan.messages", Integer.toString(messages));
    }

    int waves() {
        return (messages + WAVE - 1) / WAVE;
    }

    static int producerOf(int wave) {
        return wave / WAVES_PER_GROUP % PRODUCERS;
    }

    static Route route(int message) {
        return ROUTES.get(message % WAVE / KEYS_PER_WAVE);
    }

    static int key(int message) {
        return (message / WAVE / WAVES_PER_GROUP * KEYS_PER_WAVE + message % KEYS_PER_WAVE) % KEYS;
    }

    /** One message in 20 fails once, and one in 1,000 every time. */
    boolean fails(int message, int attempt) {
        return isDoomed(message) || (attempt == 1 && draw(message, 1, 20) == 0);
    }

    boolean isDoomed(int message) {
        return draw(message, 2, 1000) == 0;
    }

    /** Some runs take a while, so that a fault always finds work in progress. */
    Duration work(int message) {
        return Duration.ofMillis(draw(message, 3, 50) == 0 ? 30 : 0);
    }

    Duration taskDelay(int message) {
        return Duration.ofMillis(draw(message, 4, 300));
    }

    static String payload(int message) {
        return "<" + message + ">";
    }

    static int messageOf(String payload) {
        return Integer.parseInt(payload, 1, payload.length() - 1, 10);
    }

    private int draw(int message, int purpose, int bound) {
        return new SplittableRandom(seed * 1_000_003 + message * 8L + purpose).nextInt(bound);
    }
}
