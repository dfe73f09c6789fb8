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
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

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
        return monitoring.remove(engine, id);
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
        ListenerSettings.Idempotency idempotency = settings.idempotency();
        IdempotencyKeys keys = idempotency.key() == null
                ? null
                : new IdempotencyKeys(
                        idempotency,
                        new MessageExpression(settings.id(), "idempotency.key", idempotency.key(), payloadType),
                        reader);
        if (keys != null && idempotency.store() == ListenerSettings.Store.JDBC) {
            Handler guarded = transactions.guard(handler, keys);
            return monitoring.add(
                    engine, new Listener(settings, batch, () -> sources.open(settings, reader, null), guarded));
        }
        return monitoring.add(
                engine, new Listener(settings, batch, () -> sources.open(settings, reader, keys), handler));
    }
}
