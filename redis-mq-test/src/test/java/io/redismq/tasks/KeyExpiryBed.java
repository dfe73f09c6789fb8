package io.redismq.tasks;

import static io.redismq.support.Bed.eventually;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import java.time.Duration;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What the tests of the key-expiry queue share. Each has a deployment of its own, since the queue changes its settings. */
@Execution(ExecutionMode.CONCURRENT)
abstract class KeyExpiryBed {

    /** Long enough for a loaded machine to change a key before it ends. */
    static final Duration SOON = ofSeconds(3);

    static final String EXPIRIES = "{mq:tasks:7}:mq:expiries:TASK:";

    @RegisterExtension
    final Bed bed = new Bed();

    final Firings fired = new Firings(7);

    /** An instance that mirrors keys, and handles none. */
    RedisMq mirror() {
        return bed.instance(builder -> builder.delayKeyspace("TASK:"));
    }

    RedisMq consumer() {
        return fired.on(mirror());
    }

    static String key(String value) {
        return "TASK:7:" + value;
    }

    void set(String value, Duration ttl) {
        bed.redis().opsForValue().set(key(value), "", ttl);
    }

    /** When the ledger expects the key's TTL to end, in microseconds. */
    @Nullable
    Double mirrored(String value) {
        return bed.redis().opsForZSet().score(EXPIRIES, value);
    }

    void awaitMirrored(String... values) {
        for (String value : values) {
            eventually(() -> assertThat(mirrored(value)).as(value).isNotNull());
        }
    }

    void awaitGone(String value) {
        eventually(() -> assertThat(bed.redis().hasKey(key(value))).isFalse());
    }

    /** Waits until the instances have read every change so far, on a single server. */
    void awaitCaughtUp() {
        String value = UUID.randomUUID().toString();
        set(value, ofHours(1));
        awaitMirrored(value);
    }

    static String[] values(int count) {
        return IntStream.range(0, count).mapToObj(i -> "v" + i).toArray(String[]::new);
    }
}
