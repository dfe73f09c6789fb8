package io.redismq.setup;

import io.redismq.ListenerSettings;
import io.redismq.MqBatchListener;
import io.redismq.MqListener;
import io.redismq.MqListenerContainer;
import io.redismq.MqListenerRegistry;
import io.redismq.internal.codec.Payloads;
import io.redismq.internal.engine.Engine;
import io.redismq.internal.engine.Listener;
import io.redismq.internal.listener.IdempotencyKeys;
import io.redismq.internal.listener.ListenerHandlers;
import io.redismq.internal.listener.MessageExpression;
import io.redismq.internal.listener.MessageReader;
import io.redismq.internal.spi.Handler;
import io.redismq.internal.spi.RunTimes;
import io.redismq.internal.spi.Source;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Composes a listener from its settings, and hands it to the engine. */
record Registry(Engine engine, Sources sources, Payloads payloads, Transactions transactions, Monitoring monitoring)
        implements MqListenerRegistry {

    private static final ListenerSettings.Batch ONE_AT_A_TIME = new ListenerSettings.Batch(1, Duration.ZERO);

    @Override
    public <T> MqListenerContainer register(ListenerSettings settings, Type payloadType, MqListener<T> listener) {
        MessageReader reader = reader(settings, payloadType);
        return add(
                settings,
                ONE_AT_A_TIME,
                payloadType,
                reader,
                ListenerHandlers.single(listener, reader, settings.ack()));
    }

    @Override
    public <T> MqListenerContainer registerBatch(
            ListenerSettings settings, Type payloadType, MqBatchListener<T> listener) {
        MessageReader reader = reader(settings, payloadType);
        return add(
                settings,
                settings.batch(),
                payloadType,
                reader,
                ListenerHandlers.batch(listener, reader, settings.ack()));
    }

    @Override
    public boolean unregister(String id) {
        MqListenerContainer container = engine.find(id).orElse(null);
        if (container == null || !engine.remove(id)) {
            return false;
        }
        // The id is free while the listener drains, so it may have a successor by now.
        monitoring.removed(container, engine.find(id).isPresent());
        return true;
    }

    @Override
    public Optional<MqListenerContainer> find(String id) {
        return engine.find(id);
    }

    @Override
    public List<MqListenerContainer> all() {
        return engine.all();
    }

    private MessageReader reader(ListenerSettings settings, Type payloadType) {
        String messageKey = settings.messageKey();
        return new MessageReader(
                payloads.decoder(payloadType, settings.stream().payloadField()),
                messageKey == null
                        ? null
                        : new MessageExpression(settings.id(), "message-key", messageKey, payloadType));
    }

    private MqListenerContainer add(
            ListenerSettings settings,
            ListenerSettings.Batch batch,
            Type payloadType,
            MessageReader reader,
            Handler handler) {
        IdempotencyKeys keys = idempotencyKeys(settings, payloadType, reader);
        boolean jdbc = settings.idempotency().store() == ListenerSettings.Store.JDBC;
        // The JDBC store wraps the handler, and the Redis guard the source.
        Handler guarded = keys != null && jdbc ? transactions.guard(handler, keys) : handler;
        Supplier<Source> source = () -> sources.open(settings, reader, jdbc ? null : keys);
        RunTimes times = monitoring.newRunTimes();
        MqListenerContainer container =
                engine.add(new Listener(settings, batch, source, monitoring.observed(guarded, settings), times));
        monitoring.added(container, times);
        return container;
    }

    private static @Nullable IdempotencyKeys idempotencyKeys(
            ListenerSettings settings, Type payloadType, MessageReader reader) {
        String key = settings.idempotency().key();
        if (key == null) {
            return null;
        }
        var expression = new MessageExpression(settings.id(), "idempotency.key", key, payloadType);
        return new IdempotencyKeys(settings.idempotency(), expression, reader);
    }
}
