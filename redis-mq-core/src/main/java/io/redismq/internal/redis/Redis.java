package io.redismq.internal.redis;

import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.redismq.internal.redis.Connections.Purpose;
import io.redismq.internal.spi.Futures;
import io.redismq.internal.spi.RedisFailure;
import io.redismq.internal.spi.RedisFailure.Fate;
import io.redismq.internal.spi.Timers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * Runs calls on the primary that owns their keys. Nothing blocks or is sent twice, and every future ends: with the
 * reply, a {@link RedisFailure} or an {@link MqConfigurationException}, usually on an I/O thread.
 */
public final class Redis {

    private static final long PATIENCE = Duration.ofSeconds(5).toNanos();
    private static final Duration PATIENT_RETRY = Duration.ofMillis(50);

    private final LettuceConnectionFactory factory;
    private final Executor executor;
    private final Timers timers;
    private final boolean allowEviction;
    private volatile @Nullable Connections connections;
    private boolean closed;

    public Redis(LettuceConnectionFactory factory, Executor executor, Timers timers, boolean allowEviction) {
        this.factory = factory;
        this.executor = executor;
        this.timers = timers;
        this.allowEviction = allowEviction;
    }

    public CompletableFuture<Reply> call(Call call) {
        return call(call, null);
    }

    /** Also sets the doorbell, so that it rings for any write that the call did not see. */
    public CompletableFuture<Reply> call(Call call, @Nullable Doorbell bell) {
        return onOwner(call, Purpose.CONSUMING, session -> send(session, call, bell));
    }

    /** For a caller who waits: blocks, and rides out a reconnect or a slot migration of up to five seconds. */
    public Reply await(Call call) {
        return Futures.await(callUntil(call, System.nanoTime() + PATIENCE));
    }

    /** A producer's call, confirmed by {@code minReplicas} replicas within {@code wait}. */
    public CompletableFuture<Reply> write(Call call, int minReplicas, Duration wait) {
        return onOwner(call, Purpose.SENDING, session -> {
            CompletableFuture<Reply> written = send(session, call, null);
            return minReplicas == 0
                    ? written
                    : written.thenCompose(
                            reply -> replicated(session, minReplicas, wait).thenApply(done -> reply));
        });
    }

    /** A wait between calls, which holds no thread. */
    public CompletableFuture<Void> pause(Duration length) {
        var over = new CompletableFuture<Void>();
        timers.after(length.toNanos(), () -> over.complete(null));
        return over;
    }

    public synchronized void open() {
        closed = false;
    }

    public void close() {
        Connections last;
        synchronized (this) {
            closed = true;
            last = connections;
            connections = null;
        }
        if (last != null) {
            last.close();
        }
    }

    private CompletableFuture<Reply> callUntil(Call call, long deadline) {
        return call(call).exceptionallyCompose(thrown -> {
            boolean passing = Futures.unwrap(thrown) instanceof RedisFailure failure && failure.fate() == Fate.NOT_RUN;
            if (!passing || System.nanoTime() - deadline > 0) {
                return failedFuture(thrown);
            }
            return pause(PATIENT_RETRY).thenCompose(over -> callUntil(call, deadline));
        });
    }

    private CompletableFuture<Reply> onOwner(
            Call call, Purpose purpose, Function<Session, CompletableFuture<Reply>> action) {
        return Futures.attempt(() -> {
            Connections open = connections();
            return open.topology()
                    .ownerOf(call.keys().slot())
                    .thenCompose(node -> open.session(node, purpose))
                    .thenCompose(action)
                    .whenComplete((reply, failure) -> {
                        if (failure != null && RedisFailure.isOutage(Futures.unwrap(failure))) {
                            open.topology().doubt();
                        }
                    });
        });
    }

    private CompletableFuture<Reply> send(Session session, Call call, @Nullable Doorbell bell) {
        if (call instanceof Call.Plain plain) {
            var arguments = Session.arguments().addKey(plain.keys().bytes("source"));
            plain.arguments().forEach(arguments::add);
            return session.send(CommandType.valueOf(plain.command()), arguments, bell);
        }
        var eval = (Call.Eval) call;
        return session.send(CommandType.EVALSHA, arguments(eval.script().digest(), eval), bell)
                .exceptionallyCompose(failure -> RedisErrors.isUnknownScript(failure)
                        ? session.send(CommandType.EVAL, arguments(eval.script().text(), eval), null)
                        : failedFuture(failure));
    }

    private CommandArgs<byte[], byte[]> arguments(byte[] script, Call.Eval eval) {
        List<String> roles = eval.script().roles();
        // A script that names a missing key cannot start while its slot migrates, so it cannot fail halfway.
        boolean fenced = factory.isClusterAware();
        var arguments = Session.arguments().add(script).add(roles.size() + (fenced ? 1 : 0));
        roles.forEach(role -> arguments.addKey(eval.keys().bytes(role)));
        if (fenced) {
            arguments.addKey(eval.keys().fence());
        }
        arguments.add(eval.request());
        eval.bodies().forEach(arguments::add);
        return arguments;
    }

    private static CompletableFuture<?> replicated(Session session, int replicas, Duration wait) {
        var arguments = Session.arguments().add(replicas).add(Math.max(1, wait.toMillis()));
        return session.send(CommandType.WAIT, arguments, null).handle((reply, failure) -> {
            long confirmed = failure == null ? reply.number() : 0;
            if (confirmed < replicas) {
                String cause =
                        failure == null ? "" : ". " + Futures.unwrap(failure).getMessage();
                throw RedisFailure.error(
                        Fate.UNKNOWN,
                        "The primary has the write, but " + confirmed + " of the " + replicas
                                + " replicas of send.min-replicas confirmed it" + cause);
            }
            return confirmed;
        });
    }

    Connections connections() {
        Connections open = connections;
        return open != null ? open : connect();
    }

    /** Late, because the factory has no client until it starts, and a new one after each restart. */
    private synchronized Connections connect() {
        if (closed || !factory.isRunning()) {
            throw RedisFailure.error(
                    Fate.REJECTED, closed ? "redis-mq is closed" : "The connection factory is stopped");
        }
        if (connections == null) {
            connections = new Connections(factory, executor, timers, allowEviction);
        }
        return connections;
    }
}
