package io.redismq.internal.engine;

import io.redismq.MqConfigurationException;
import io.redismq.MqListenerContainer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/** Runs the listeners of one instance. */
public final class Engine {

    private final Shared shared;
    private final Map<String, Container> containers = new LinkedHashMap<>();
    // Removed, and still finishing their messages.
    private final Set<Container> leaving = ConcurrentHashMap.newKeySet();
    private boolean started;

    public Engine(Threads threads, Alerts alerts, int maxMessageSize, Duration shutdownTimeout) {
        shared = new Shared(
                threads, new MemoryBudget(maxMessageSize), new Semaphore(1), new KeepAlive(), alerts, shutdownTimeout);
    }

    public MqListenerContainer add(Listener listener) {
        var container = new Container(listener, shared);
        boolean startNow;
        synchronized (this) {
            if (containers.putIfAbsent(container.id(), container) != null) {
                throw new MqConfigurationException(
                        "Two listeners have the id '" + container.id() + "'.", "Give each listener its own id.");
            }
            startNow = started && listener.settings().autoStartup();
        }
        try {
            if (startNow) {
                container.start();
                if (!isStarted()) {
                    // A stop came between, and may have missed it.
                    container.stop();
                }
            }
            return container;
        } catch (MqConfigurationException mistake) {
            remove(container.id());
            throw mistake;
        }
    }

    public boolean remove(String id) {
        Container container;
        synchronized (this) {
            container = containers.remove(id);
            if (container == null) {
                return false;
            }
            leaving.add(container);
        }
        container.end().thenRun(() -> leaving.remove(container));
        container.stop();
        return true;
    }

    public synchronized Optional<MqListenerContainer> find(String id) {
        return Optional.ofNullable(containers.get(id));
    }

    public synchronized List<MqListenerContainer> all() {
        return List.copyOf(containers.values());
    }

    /** Starts the listeners that start by themselves, and those added from now on. */
    public void start() {
        Container.startAll(switchTo(true).stream()
                .filter(container -> container.settings().autoStartup())
                .toList());
    }

    public void stop() {
        switchTo(false);
        Container.stopAll(unfinished());
    }

    /** Whether this thread is one that a stop would wait for. */
    public boolean includesCaller() {
        return unfinished().stream().anyMatch(Container::includesCaller);
    }

    private synchronized boolean isStarted() {
        return started;
    }

    private synchronized List<Container> unfinished() {
        return Stream.concat(containers.values().stream(), leaving.stream()).toList();
    }

    private synchronized List<Container> switchTo(boolean started) {
        this.started = started;
        return List.copyOf(containers.values());
    }
}
