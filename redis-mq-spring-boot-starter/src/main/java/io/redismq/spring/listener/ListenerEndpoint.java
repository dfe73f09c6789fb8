package io.redismq.spring.listener;

import io.redismq.ListenerSettings;
import io.redismq.MqBatchListener;
import io.redismq.MqConfigurationException;
import io.redismq.MqListener;
import io.redismq.MqListenerRegistry;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * A listener found in the application, before its properties are looked up.
 *
 * @param id its name under {@code redis-mq.listeners}
 * @param origin where it is, for error messages, such as {@code bean 'telemetry'}
 * @param declared the settings that its code gives, by property name, such as {@code tasks} or {@code retry.delay}
 * @param takes what its code is handed
 * @param registration registers it with its final settings
 */
record ListenerEndpoint(
        String id,
        String origin,
        Map<String, String> declared,
        Takes takes,
        BiConsumer<MqListenerRegistry, ListenerSettings> registration) {

    /** What a listener's code is handed. */
    enum Takes {
        /** Only the payload, so that it has no means to settle a message later. */
        PAYLOAD,
        MESSAGE,
        BATCH
    }

    static <T> ListenerEndpoint of(
            String id, String origin, Map<String, String> declared, Type payloadType, MqListener<T> listener) {
        return new ListenerEndpoint(
                id,
                origin,
                declared,
                Takes.MESSAGE,
                (registry, settings) -> registry.register(settings, payloadType, listener));
    }

    static <T> ListenerEndpoint ofBatch(
            String id, String origin, Map<String, String> declared, Type payloadType, MqBatchListener<T> listener) {
        return new ListenerEndpoint(
                id,
                origin,
                declared,
                Takes.BATCH,
                (registry, settings) -> registry.registerBatch(settings, payloadType, listener));
    }

    /** Marks code that returns before its work ends, so that {@code idempotency.store: jdbc} is refused for it. */
    ListenerEndpoint asynchronous() {
        return new ListenerEndpoint(id, origin, declared, takes, (registry, settings) -> {
            ListenerSettings.Idempotency guard = settings.idempotency();
            if (guard.key() != null && guard.store() == ListenerSettings.Store.JDBC) {
                throw new MqConfigurationException(
                        "Listener '" + id
                                + "' has idempotency.store: jdbc, which commits when the listener returns, but "
                                + origin + " returns a CompletionStage.",
                        "Return void, or use the Redis store.");
            }
            registration.accept(registry, settings);
        });
    }

    /** Marks code that never sees the message, so that {@code ack: manual} is refused for it. */
    ListenerEndpoint payloadOnly() {
        return new ListenerEndpoint(id, origin, declared, Takes.PAYLOAD, registration);
    }
}
