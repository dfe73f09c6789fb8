package io.redismq.internal.feature.guard;

import static com.google.common.base.Preconditions.checkArgument;

import io.redismq.IdempotencyGuard;
import io.redismq.ListenerSettings;
import io.redismq.internal.listener.IdempotencyKeys;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.redis.Reply;
import io.redismq.internal.spi.Chores;
import io.redismq.internal.spi.Source;
import io.redismq.internal.spi.Tokens;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/** The guard for use by hand, and the maker of guarded sources. Both see the same keys. */
public final class RedisGuard implements IdempotencyGuard {

    private final Redis redis;
    private final Chores chores;
    private final Executor workers;
    private final Map<String, GuardScope> scopes = new ConcurrentHashMap<>();

    public RedisGuard(Redis redis, Chores chores, Executor workers) {
        this.redis = redis;
        this.chores = chores;
        this.workers = workers;
    }

    /** @param claims finds a delivery's scope and key, and may throw a {@link MessageDecodingException} */
    public Source guard(Source inner, ListenerSettings settings, IdempotencyKeys claims) {
        settings.sources().forEach(queue -> scope(claims.scopeOf(queue)));
        return new GuardedSource(inner, redis, workers, settings, claims::keyOf, queue -> scope(claims.scopeOf(queue)));
    }

    @Override
    public Claim begin(String scope, String key, Duration lease) {
        checkArgument(!key.isEmpty(), "An idempotency key must not be empty");
        String owner = Tokens.next();
        Reply reply = redis.await(scope(scope).begin(List.of(key), owner, positive(lease)));
        return new Claim(scope, key, owner, GuardScope.states(reply).get(0));
    }

    @Override
    public boolean renew(Claim claim, Duration lease) {
        return redis.await(scope(claim.scope()).renew(held(claim), positive(lease)))
                .flag();
    }

    @Override
    public boolean complete(Claim claim, Duration retention) {
        return redis.await(scope(claim.scope()).complete(held(claim), positive(retention)))
                .flag();
    }

    @Override
    public boolean release(Claim claim) {
        return redis.await(scope(claim.scope()).release(held(claim))).flag();
    }

    private GuardScope scope(String name) {
        return scopes.computeIfAbsent(name, unknown -> {
            var scope = new GuardScope(redis, name);
            chores.add("Sweeping the idempotency keys of '" + name + "'", scope);
            return scope;
        });
    }

    private static List<GuardScope.Held> held(Claim claim) {
        return List.of(new GuardScope.Held(claim.key(), claim.owner()));
    }

    private static Duration positive(Duration duration) {
        checkArgument(duration.compareTo(Duration.ZERO) > 0, "A lease or retention must be longer than zero");
        return duration;
    }
}
