package io.redismq;

import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;

/** Every listener of this instance. One registered while the library runs starts at once, unless told not to. */
public interface MqListenerRegistry {

    default <T> MqListenerContainer register(ListenerSettings settings, Class<T> payloadType, MqListener<T> listener) {
        return register(settings, (Type) payloadType, listener);
    }

    /**
     * For generic payloads.
     *
     * @throws MqConfigurationException if the id is taken or the settings cannot work together
     */
    <T> MqListenerContainer register(ListenerSettings settings, Type payloadType, MqListener<T> listener);

    default <T> MqListenerContainer registerBatch(
            ListenerSettings settings, Class<T> payloadType, MqBatchListener<T> listener) {
        return registerBatch(settings, (Type) payloadType, listener);
    }

    /** For generic payloads. */
    <T> MqListenerContainer registerBatch(ListenerSettings settings, Type payloadType, MqBatchListener<T> listener);

    /** Stops the listener and forgets it. Returns false if there is none with this id. */
    boolean unregister(String id);

    Optional<MqListenerContainer> find(String id);

    List<MqListenerContainer> all();
}
