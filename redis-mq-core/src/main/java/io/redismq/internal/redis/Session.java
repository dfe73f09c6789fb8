package io.redismq.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.StatefulRedisConnectionImpl;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.protocol.RedisCommand;
import io.redismq.internal.spi.RedisFailure;
import io.redismq.internal.spi.RedisFailure.Fate;
import io.redismq.internal.spi.Timers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One TCP connection, for as long as it answers. It ends at the first disconnect, before Lettuce can reconnect
 * and send commands a second time.
 */
final class Session {

    private static final long CHECK_EVERY = Duration.ofMillis(500).toNanos();
    // Counted in checks and not in time, so that a pause of this process is not taken for Redis's silence.
    private static final int SILENT_CHECKS = 10;

    private final StatefulRedisConnection<byte[], byte[]> connection;
    private final Timers timers;
    private final Set<Answer> inFlight = ConcurrentHashMap.newKeySet();
    private final AtomicInteger silence = new AtomicInteger();
    private final CompletableFuture<String> ended = new CompletableFuture<>();
    private volatile @Nullable Tracking tracking;

    Session(StatefulRedisConnection<byte[], byte[]> connection, Timers timers) {
        this.connection = connection;
        this.timers = timers;
        // Silence ends the session; the application's command timeout would only abandon replies.
        connection.setTimeout(Duration.ofMinutes(10));
        connection.addListener(new RedisConnectionStateListener() {
            @Override
            public void onRedisDisconnected(RedisChannelHandler<?, ?> handler) {
                end("the connection was closed");
            }
        });
        timers.after(CHECK_EVERY, this::checkSilence);
    }

    static CommandArgs<byte[], byte[]> arguments() {
        return new CommandArgs<>(ByteArrayCodec.INSTANCE);
    }

    /** Switches doorbells on, if the protocol and the server allow it. */
    CompletableFuture<?> track() {
        if (!(connection instanceof StatefulRedisConnectionImpl<?, ?> known)
                || known.getConnectionState().getNegotiatedProtocolVersion() != ProtocolVersion.RESP3) {
            return completedFuture(null);
        }
        return send(CommandType.CLIENT, arguments().add("TRACKING").add("ON"), null)
                .thenRun(() -> {
                    var started = new Tracking();
                    connection.addListener(started);
                    tracking = started;
                })
                .exceptionally(refused -> null);
    }

    /** Sends the command, after setting the doorbell in the same write so that no change falls between them. */
    CompletableFuture<Reply> send(CommandType type, CommandArgs<byte[], byte[]> arguments, @Nullable Doorbell bell) {
        var result = new Answer();
        inFlight.add(result);
        if (ended.isDone()) {
            inFlight.remove(result);
            return failedFuture(RedisFailure.outage(Fate.NOT_RUN, "Redis is out of reach: " + ended.join()));
        }
        List<RedisCommand<byte[], byte[], ?>> commands = new ArrayList<>(2);
        if (bell != null && bell.setOn(tracking)) {
            var watched = arguments();
            bell.keys().forEach(key -> watched.addKey(key.getBytes(UTF_8)));
            commands.add(command(CommandType.EXISTS, watched, (reply, failure) -> {
                if (failure != null) {
                    bell.unset();
                }
            }));
        }
        commands.add(command(type, arguments, (reply, failure) -> finish(result, reply, failure)));
        try {
            connection.dispatch(commands);
        } catch (RuntimeException failure) {
            finish(result, null, failure);
        }
        return result;
    }

    /** Completes with the reason, once the session is over. */
    CompletableFuture<String> ended() {
        return ended;
    }

    /** The future completes once the socket is closed, if this call is what closes it. */
    CompletableFuture<Void> end(String reason) {
        if (!ended.complete(reason)) {
            return completedFuture(null);
        }
        boolean closed = connection instanceof RedisChannelHandler<?, ?> handler && handler.isClosed();
        CompletableFuture<Void> closing = closed ? completedFuture(null) : connection.closeAsync();
        inFlight.forEach(result -> result.completeExceptionally(unanswered(reason)));
        Tracking bells = tracking;
        if (bells != null) {
            bells.ringAll();
        }
        return closing;
    }

    private static AsyncCommand<byte[], byte[], Reply> command(
            CommandType type, CommandArgs<byte[], byte[]> arguments, BiConsumer<Reply, @Nullable Throwable> then) {
        var command = new AsyncCommand<>(new Command<>(type, new ReplyOutput(), arguments));
        command.whenComplete(then);
        return command;
    }

    private void finish(Answer result, @Nullable Reply reply, @Nullable Throwable failure) {
        inFlight.remove(result);
        silence.set(0);
        if (failure == null) {
            result.complete(reply);
        } else if (failure instanceof RedisCommandExecutionException) {
            String error = String.valueOf(failure.getMessage());
            if (RedisErrors.isDemoted(error)) {
                end("the server has become a replica");
            }
            result.completeExceptionally(RedisErrors.classify(error));
        } else {
            end("the connection failed with " + failure.getClass().getSimpleName());
            result.completeExceptionally(unanswered(ended.join()));
        }
    }

    private void checkSilence() {
        if (inFlight.isEmpty()) {
            silence.set(0);
        } else if (silence.incrementAndGet() >= SILENT_CHECKS) {
            end("it has been silent for 5 s");
        }
        if (!ended.isDone()) {
            timers.after(CHECK_EVERY, this::checkSilence);
        }
    }

    private static final class Answer extends CompletableFuture<Reply> {}

    private static RedisFailure unanswered(String reason) {
        return RedisFailure.outage(Fate.UNKNOWN, "Redis did not answer: " + reason);
    }
}
