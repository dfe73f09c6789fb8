package io.redismq.spring.monitoring;

import io.redismq.ListenerStatistics;
import io.redismq.MqListenerContainer;
import io.redismq.setup.RedisMq;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;

/** Down while Redis is out of reach, or a started listener cannot consume. */
record RedisMqHealthIndicator(RedisMq mq) implements HealthIndicator {

    private enum State {
        RUNNING,
        STOPPED,
        /** Some workers are stuck, and the others go on. */
        DEGRADED,
        /** Every worker is stuck. */
        STUCK,
        FAILING;

        static State of(MqListenerContainer listener, ListenerStatistics statistics) {
            if (!listener.isRunning()) {
                return STOPPED;
            } else if (statistics.problem() != null) {
                return FAILING;
            } else if (statistics.stuck() == 0) {
                return RUNNING;
            }
            return statistics.stuck() < listener.settings().concurrency() ? DEGRADED : STUCK;
        }
    }

    @Override
    public Health health() {
        Optional<String> lost = mq.connectionProblem();
        boolean down = lost.isPresent();
        Map<String, Object> listeners = new LinkedHashMap<>();
        for (MqListenerContainer listener : mq.listeners().all()) {
            ListenerStatistics statistics = listener.statistics();
            State state = State.of(listener, statistics);
            down |= state == State.FAILING || state == State.STUCK;
            listeners.put(listener.id(), details(state, statistics));
        }
        return Health.status(down ? Status.DOWN : Status.UP)
                .withDetail("connection", lost.orElse("up"))
                .withDetail("listeners", listeners)
                .build();
    }

    private static Map<String, Object> details(State state, ListenerStatistics statistics) {
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("state", state.name().toLowerCase(Locale.ROOT));
        details.put("running", statistics.running());
        details.put("stuck", statistics.stuck());
        if (statistics.problem() != null) {
            details.put("problem", statistics.problem());
        }
        return details;
    }
}
