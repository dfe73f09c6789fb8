package io.redismq.internal.feature.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import io.redismq.IdempotencyGuard.State;
import io.redismq.internal.redis.Call;
import io.redismq.internal.redis.Keys;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Reply;
import io.redismq.internal.redis.Request;
import io.redismq.internal.redis.Script;
import io.redismq.internal.spi.Chore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The idempotency keys of one scope. As a chore, it forgets those past their retention. */
final class GuardScope implements Chore {

    private static final Script BEGIN = Script.named("feature/guard/begin");
    private static final Script UPDATE = Script.named("feature/guard/update");
    private static final Script SWEEP = Script.named("feature/guard/sweep");
    private static final Duration SWEEP_EVERY = Duration.ofSeconds(3);
    private static final int LONGEST_KEY = 128;

    /** A key in progress, and the token of its owner. */
    record Held(String key, String owner) {}

    private final Redis redis;
    private final Keys keys;

    GuardScope(Redis redis, String name) {
        this.redis = redis;
        this.keys = new Keys("mq:guard:" + name).with(null, "done", "claims", "owners");
    }

    Call begin(List<String> guarded, String owner, Duration lease) {
        var request = new Request().with("keys", Lists.transform(guarded, GuardScope::stored));
        return BEGIN.on(keys, request.with("owner", owner).with("lease", lease));
    }

    static List<State> states(Reply begun) {
        return begun.text()
                .chars()
                .mapToObj(state -> state == 'a' ? State.ACQUIRED : state == 'd' ? State.DONE : State.IN_PROGRESS)
                .toList();
    }

    Call renew(List<Held> claims, Duration lease) {
        return UPDATE.on(keys, naming(claims).with("lease", lease));
    }

    Call complete(List<Held> claims, Duration retention) {
        return UPDATE.on(keys, naming(claims).with("retention", retention));
    }

    Call release(List<Held> claims) {
        return UPDATE.on(keys, naming(claims));
    }

    @Override
    public CompletableFuture<Duration> pass() {
        return redis.call(SWEEP.on(keys, new Request())).thenApply(more -> more.flag() ? Duration.ZERO : SWEEP_EVERY);
    }

    private static Request naming(List<Held> claims) {
        return new Request()
                .with("keys", Lists.transform(claims, claim -> stored(claim.key())))
                .with("owners", Lists.transform(claims, Held::owner));
    }

    /** A key is kept for a day, so one as long as a payload is kept as its hash. */
    private static String stored(String key) {
        return key.length() <= LONGEST_KEY ? key : "sha256:" + Hashing.sha256().hashString(key, UTF_8);
    }
}
