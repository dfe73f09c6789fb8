package io.redismq.spring.properties;

import io.redismq.ListenerSettings;
import io.redismq.ListenerSettingsBuilder;
import io.redismq.MqConfigurationException;
import io.redismq.QueueName.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

/** Looks up one listener's settings: in its own properties, then in what its code declares, then in the defaults. */
public final class ListenerLayers {

    private final String id;
    private final List<ListenerProperties> specific = new ArrayList<>();
    private final ListenerProperties defaults;

    /** @param declared what the listener's code says, by property name, such as {@code idempotency.key} */
    public ListenerLayers(String id, Map<String, String> declared, RedisMqProperties properties) {
        this.id = id;
        this.defaults = properties.defaults();
        properties.listeners().forEach((name, own) -> {
            if (RelaxedNames.same(name, id)) {
                specific.add(own);
            }
        });
        specific.add(bind(declared));
    }

    public boolean isEnabled() {
        return find(ListenerProperties::enabled).orElse(true);
    }

    /** @throws MqConfigurationException if the settings cannot work */
    public ListenerSettings settings(boolean batchListener) {
        ListenerSettingsBuilder builder = ListenerSettings.builder(id);
        ListenerSource source = ListenerSource.of(id, specific, defaults);
        String[] keys = source.keys().toArray(String[]::new);
        switch (source.kind()) {
            case LIST -> builder.list(keys);
            case STREAM -> builder.stream(keys);
            case TASKS -> builder.tasks(keys[0]);
        }
        find(ListenerProperties::weights, keys.length > 1).ifPresent(builder::weights);
        find(ListenerProperties::popFrom, source.kind() == Kind.LIST).ifPresent(builder::popFrom);
        find(ListenerProperties::ordered, source.kind() != Kind.TASKS).ifPresent(builder::ordered);
        find(ListenerProperties::autoStartup).ifPresent(builder::autoStartup);
        find(ListenerProperties::concurrency).ifPresent(builder::concurrency);
        find(ListenerProperties::ack).ifPresent(builder::ack);
        find(ListenerProperties::lease).ifPresent(builder::lease);
        find(ListenerProperties::handlerTimeout).ifPresent(builder::handlerTimeout);
        text(ListenerProperties::messageKey).ifPresent(builder::messageKey);
        text(ListenerProperties::rateLimit)
                .map(limit -> Values.rateLimit(id, limit))
                .ifPresent(limit -> builder.rateLimit(limit.permits(), limit.period()));
        applyStream(builder, source.kind() == Kind.STREAM);
        applyRetry(builder);
        applyBatch(builder, batchListener);
        applyIdempotency(builder);
        return builder.build();
    }

    private void applyStream(ListenerSettingsBuilder builder, boolean stream) {
        // A group and broadcast exclude each other, so a listener that chooses one inherits neither.
        boolean ownGroup =
                find(ListenerProperties::group, false).map(Values::text).isPresent();
        boolean ownBroadcast = find(ListenerProperties::broadcast, false).orElse(false);
        find(ListenerProperties::group, stream && !ownBroadcast)
                .map(Values::text)
                .ifPresent(builder::group);
        find(ListenerProperties::broadcast, stream && !ownGroup).ifPresent(builder::broadcast);

        String otherwise = "reads no stream";
        only(stream, "start-from", otherwise, ListenerProperties::startFrom)
                .map(Values::text)
                .ifPresent(builder::startFrom);
        only(stream, "consumer-name", otherwise, ListenerProperties::consumerName)
                .map(Values::text)
                .ifPresent(builder::consumerName);
        only(stream, "payload-field", otherwise, ListenerProperties::payloadField)
                .map(Values::text)
                .ifPresent(builder::payloadField);
        only(stream, "foreign-claim-after", otherwise, ListenerProperties::foreignClaimAfter)
                .ifPresent(builder::foreignClaimAfter);
    }

    private void applyRetry(ListenerSettingsBuilder builder) {
        text(layer -> layer.retry().maxRetries())
                .map(count -> Values.maxRetries(id, count))
                .ifPresent(builder::maxRetries);
        find(layer -> layer.retry().delay()).ifPresent(builder::retryDelay);
        find(layer -> layer.retry().multiplier()).ifPresent(builder::retryMultiplier);
        find(layer -> layer.retry().maxDelay()).ifPresent(builder::retryMaxDelay);
        find(layer -> layer.retry().maxAge()).ifPresent(builder::retryMaxAge);
        find(layer -> layer.retry().noRetryOn())
                .ifPresent(types -> builder.noRetryOn(Values.exceptionTypes(id, types)));
    }

    private void applyBatch(ListenerSettingsBuilder builder, boolean batch) {
        String otherwise = "takes one message at a time, not an MqBatch";
        only(batch, "batch.max-size", otherwise, layer -> layer.batch().maxSize())
                .ifPresent(builder::batchMaxSize);
        only(batch, "batch.max-wait", otherwise, layer -> layer.batch().maxWait())
                .ifPresent(builder::batchMaxWait);
    }

    private void applyIdempotency(ListenerSettingsBuilder builder) {
        text(layer -> layer.idempotency().key()).ifPresent(builder::idempotencyKey);
        text(layer -> layer.idempotency().scope()).ifPresent(builder::idempotencyScope);
        find(layer -> layer.idempotency().retention()).ifPresent(builder::idempotencyRetention);
        find(layer -> layer.idempotency().store()).ifPresent(builder::idempotencyStore);
    }

    /** Reads one setting from a layer. */
    interface Setting<T> {
        @Nullable
        T of(ListenerProperties layer);
    }

    private Optional<String> text(Setting<String> setting) {
        return find(setting).map(Values::text);
    }

    private <T> Optional<T> find(Setting<T> setting) {
        return find(setting, true);
    }

    private <T> Optional<T> find(Setting<T> setting, boolean defaultApplies) {
        for (ListenerProperties layer : specific) {
            T value = setting.of(layer);
            if (value != null) {
                return Optional.of(value);
            }
        }
        return defaultApplies ? Optional.ofNullable(setting.of(defaults)) : Optional.empty();
    }

    /** Where a setting does not apply, its default is passed over, and the listener's own value is a mistake. */
    private <T> Optional<T> only(boolean applies, String property, String otherwise, Setting<T> setting) {
        Optional<T> value = find(setting, applies);
        if (!applies && value.isPresent()) {
            throw new MqConfigurationException(
                    "Listener '" + id + "' sets " + property + " but " + otherwise + ".", "Remove " + property + ".");
        }
        return value;
    }

    private ListenerProperties bind(Map<String, String> declared) {
        try {
            return new Binder(new MapConfigurationPropertySource(declared)).bindOrCreate("", ListenerProperties.class);
        } catch (BindException e) {
            String name = e.getName().toString();
            throw new MqConfigurationException(
                    "Listener '" + id + "' declares " + name + " '" + declared.get(name) + "', which is not a valid "
                            + e.getTarget().getType().toClass().getSimpleName() + ".",
                    "Correct the annotation, or the placeholder that it uses.");
        }
    }
}
