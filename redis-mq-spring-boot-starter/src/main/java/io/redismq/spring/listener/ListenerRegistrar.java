package io.redismq.spring.listener;

import io.redismq.DelayedMessageQueue;
import io.redismq.ListenerSettings;
import io.redismq.MqConfigurationException;
import io.redismq.MqListenerRegistry;
import io.redismq.spring.listener.ListenerEndpoint.Takes;
import io.redismq.spring.properties.ListenerLayers;
import io.redismq.spring.properties.RedisMqProperties;
import io.redismq.spring.properties.RelaxedNames;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Pairs each listener with its properties and registers it, once every bean has its proxy. */
public final class ListenerRegistrar implements SmartInitializingSingleton {

    private final BeanListeners listeners;
    private final RedisMqProperties properties;
    private final MqListenerRegistry registry;

    public ListenerRegistrar(
            ConfigurableListableBeanFactory beans,
            RedisMqProperties properties,
            MqListenerRegistry registry,
            DelayedMessageQueue delayedMessages) {
        this.listeners = new BeanListeners(beans, delayedMessages);
        this.properties = properties;
        this.registry = registry;
    }

    @Override
    public void afterSingletonsInstantiated() {
        Map<String, ListenerEndpoint> byId = new LinkedHashMap<>();
        listeners.endpoints().forEach(endpoint -> {
            ListenerEndpoint other = byId.put(RelaxedNames.uniform(endpoint.id()), endpoint);
            if (other != null) {
                throw new MqConfigurationException(
                        "Two listeners have the id '" + endpoint.id() + "', ignoring case and dashes: " + other.origin()
                                + " and " + endpoint.origin() + ".",
                        "Give one another id, with @RedisMqListener(id = ...) or its bean name.");
            }
        });
        // A configured id with a typo also leaves its listener without a source, so it is reported first.
        properties.listeners().forEach((id, own) -> {
            if (!byId.containsKey(RelaxedNames.uniform(id)) && !Boolean.FALSE.equals(own.enabled())) {
                throw noSuchListener(
                        id, byId.values().stream().map(ListenerEndpoint::id).toList());
            }
        });
        byId.values().forEach(this::register);
    }

    private void register(ListenerEndpoint endpoint) {
        var layers = new ListenerLayers(endpoint.id(), endpoint.declared(), properties);
        if (!layers.isEnabled()) {
            return;
        }
        ListenerSettings settings = layers.settings(endpoint.takes() == Takes.BATCH);
        if (settings.ack() == ListenerSettings.Ack.MANUAL && endpoint.takes() == Takes.PAYLOAD) {
            throw new MqConfigurationException(
                    "Listener '" + endpoint.id() + "' has ack: manual, but " + endpoint.origin()
                            + " takes only the payload and can never acknowledge.",
                    "Take an MqMessage and call its ack(), or set ack: auto.");
        }
        endpoint.registration().accept(registry, settings);
    }

    private static MqConfigurationException noSuchListener(String id, List<String> ids) {
        String hint = RelaxedNames.closest(id, ids.stream())
                .map(closest -> "Did you mean '" + closest + "'?")
                .orElse(ids.isEmpty() ? "The application has no listeners." : "The listeners are " + ids + ".");
        return new MqConfigurationException(
                "redis-mq.listeners." + id + " is configured, but no listener has the id '" + id + "'.",
                hint + " An id is an MqListener's bean name, or the id of a @RedisMqListener method."
                        + " If the listener is absent on purpose, set redis-mq.listeners." + id + ".enabled=false.");
    }
}
