package io.redismq;

import io.redismq.ListenerSettings.Ack;
import io.redismq.ListenerSettings.RateLimit;
import io.redismq.ListenerSettings.Store;
import io.redismq.QueueName.Kind;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds {@link ListenerSettings}. Each method matches the property of the same name; a later call wins. */
public final class ListenerSettingsBuilder {

    private final String id;
    private Kind kind = Kind.LIST;
    private List<String> keys = List.of();
    private List<Integer> weights = List.of();
    private @Nullable PopFrom popFrom;
    private @Nullable String group;
    private String startFrom = "earliest";
    private @Nullable String consumerName;
    private Duration foreignClaimAfter = Duration.ofMinutes(30);
    private boolean broadcast;
    private @Nullable String payloadField;
    private int concurrency = 4;
    private Ack ack = Ack.AUTO;
    private Duration lease = Duration.ofSeconds(30);
    private Duration handlerTimeout = Duration.ofMinutes(30);
    private int maxRetries = 3;
    private Duration retryDelay = Duration.ofSeconds(10);
    private double retryMultiplier = 2;
    private Duration retryMaxDelay = Duration.ofHours(1);
    private List<Class<? extends Throwable>> noRetryOn = List.of();
    private @Nullable Duration retryMaxAge;
    private int batchMaxSize = 100;
    private Duration batchMaxWait = Duration.ZERO;
    private @Nullable String idempotencyKey;
    private Duration idempotencyRetention = Duration.ofHours(24);
    private @Nullable String idempotencyScope;
    private Store idempotencyStore = Store.REDIS;
    private boolean ordered;
    private @Nullable String messageKey;
    private @Nullable RateLimit rateLimit;
    private boolean autoStartup = true;

    ListenerSettingsBuilder(String id) {
        this.id = id;
    }

    /** Reads one list, or several with the most urgent first. */
    public ListenerSettingsBuilder list(String... keys) {
        return source(Kind.LIST, keys);
    }

    /** Reads one stream, or several with the most urgent first. */
    public ListenerSettingsBuilder stream(String... keys) {
        return source(Kind.STREAM, keys);
    }

    public ListenerSettingsBuilder tasks(String name) {
        return source(Kind.TASKS, name);
    }

    private ListenerSettingsBuilder source(Kind kind, String... keys) {
        this.kind = kind;
        this.keys = List.of(keys);
        return this;
    }

    public ListenerSettingsBuilder rateLimit(int permits, Duration period) {
        this.rateLimit = new RateLimit(permits, period);
        return this;
    }

    public ListenerSettingsBuilder weights(List<Integer> weights) {
        this.weights = weights;
        return this;
    }

    public ListenerSettingsBuilder popFrom(PopFrom popFrom) {
        this.popFrom = popFrom;
        return this;
    }

    public ListenerSettingsBuilder group(String group) {
        this.group = group;
        return this;
    }

    public ListenerSettingsBuilder startFrom(String startFrom) {
        this.startFrom = startFrom;
        return this;
    }

    public ListenerSettingsBuilder consumerName(String consumerName) {
        this.consumerName = consumerName;
        return this;
    }

    public ListenerSettingsBuilder foreignClaimAfter(Duration foreignClaimAfter) {
        this.foreignClaimAfter = foreignClaimAfter;
        return this;
    }

    public ListenerSettingsBuilder broadcast(boolean broadcast) {
        this.broadcast = broadcast;
        return this;
    }

    public ListenerSettingsBuilder payloadField(String payloadField) {
        this.payloadField = payloadField;
        return this;
    }

    public ListenerSettingsBuilder concurrency(int concurrency) {
        this.concurrency = concurrency;
        return this;
    }

    public ListenerSettingsBuilder ack(Ack ack) {
        this.ack = ack;
        return this;
    }

    public ListenerSettingsBuilder lease(Duration lease) {
        this.lease = lease;
        return this;
    }

    public ListenerSettingsBuilder handlerTimeout(Duration handlerTimeout) {
        this.handlerTimeout = handlerTimeout;
        return this;
    }

    public ListenerSettingsBuilder maxRetries(int maxRetries) {
        this.maxRetries = maxRetries;
        return this;
    }

    public ListenerSettingsBuilder retryDelay(Duration retryDelay) {
        this.retryDelay = retryDelay;
        return this;
    }

    public ListenerSettingsBuilder retryMultiplier(double retryMultiplier) {
        this.retryMultiplier = retryMultiplier;
        return this;
    }

    public ListenerSettingsBuilder retryMaxDelay(Duration retryMaxDelay) {
        this.retryMaxDelay = retryMaxDelay;
        return this;
    }

    public ListenerSettingsBuilder noRetryOn(List<Class<? extends Throwable>> noRetryOn) {
        this.noRetryOn = noRetryOn;
        return this;
    }

    public ListenerSettingsBuilder retryMaxAge(Duration retryMaxAge) {
        this.retryMaxAge = retryMaxAge;
        return this;
    }

    public ListenerSettingsBuilder batchMaxSize(int batchMaxSize) {
        this.batchMaxSize = batchMaxSize;
        return this;
    }

    public ListenerSettingsBuilder batchMaxWait(Duration batchMaxWait) {
        this.batchMaxWait = batchMaxWait;
        return this;
    }

    public ListenerSettingsBuilder idempotencyKey(String idempotencyKey) {
        this.idempotencyKey = idempotencyKey;
        return this;
    }

    public ListenerSettingsBuilder idempotencyRetention(Duration idempotencyRetention) {
        this.idempotencyRetention = idempotencyRetention;
        return this;
    }

    public ListenerSettingsBuilder idempotencyScope(String idempotencyScope) {
        this.idempotencyScope = idempotencyScope;
        return this;
    }

    public ListenerSettingsBuilder idempotencyStore(Store idempotencyStore) {
        this.idempotencyStore = idempotencyStore;
        return this;
    }

    public ListenerSettingsBuilder ordered(boolean ordered) {
        this.ordered = ordered;
        return this;
    }

    public ListenerSettingsBuilder messageKey(String messageKey) {
        this.messageKey = messageKey;
        return this;
    }

    public ListenerSettingsBuilder autoStartup(boolean autoStartup) {
        this.autoStartup = autoStartup;
        return this;
    }

    /** @throws MqConfigurationException if the settings cannot work */
    public ListenerSettings build() {
        return SettingsRules.check(new ListenerSettings(
                id,
                SettingsRules.sources(id, kind, keys, group),
                weights,
                popFrom,
                new ListenerSettings.StreamReading(startFrom, consumerName, foreignClaimAfter, broadcast, payloadField),
                concurrency,
                ack,
                lease,
                handlerTimeout,
                new RetrySettings(maxRetries, retryDelay, retryMultiplier, retryMaxDelay, noRetryOn, retryMaxAge),
                new ListenerSettings.Batch(batchMaxSize, batchMaxWait),
                new ListenerSettings.Idempotency(
                        idempotencyKey, idempotencyRetention, idempotencyScope, idempotencyStore),
                ordered,
                messageKey,
                rateLimit,
                autoStartup));
    }
}
