package io.redismq.test;

import io.redismq.ListenerStatistics;
import io.redismq.MqListenerContainer;
import io.redismq.QueueStatus;
import io.redismq.setup.RedisMq;
import java.util.ArrayList;
import java.util.List;

/**
 * One look at the running listeners and their queues. A message may pass from a queue that is yet to be looked at to
 * one that has been, so only two equal looks in a row show that nothing moves.
 *
 * @param busy what is not finished, in words
 * @param totals numbers that change whenever a message runs
 */
record Activity(List<String> busy, List<Long> totals) {

    static Activity of(RedisMq mq) {
        var activity = new Activity(new ArrayList<>(), new ArrayList<>());
        for (MqListenerContainer listener : runningListeners(mq)) {
            listener.settings()
                    .queues()
                    .forEach(queue -> activity.add(mq.admin().status(queue)));
            activity.add(listener.id(), listener.statistics());
        }
        return activity;
    }

    static List<MqListenerContainer> runningListeners(RedisMq mq) {
        return mq.listeners().all().stream()
                .filter(MqListenerContainer::isRunning)
                .toList();
    }

    private void add(QueueStatus status) {
        totals.addAll(List.of(status.handled(), status.failed(), status.dead()));
        if (status.inFlight() > 0 || (status.waiting() > 0 && !status.paused())) {
            busy.add(status.queue() + " has " + status.waiting() + " waiting and " + status.inFlight() + " in flight");
        }
    }

    private void add(String id, ListenerStatistics listener) {
        totals.addAll(List.of(listener.completed(), listener.retried(), listener.dead(), listener.duplicates()));
        if (listener.problem() != null) {
            busy.add("listener '" + id + "' is failing: " + listener.problem());
        } else if (listener.running() + listener.buffered() > 0) {
            busy.add("listener '" + id + "' has " + (listener.running() + listener.buffered()) + " unsettled");
        }
    }
}
