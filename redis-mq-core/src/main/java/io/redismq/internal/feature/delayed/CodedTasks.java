package io.redismq.internal.feature.delayed;

import io.redismq.RedisMqTemplate;
import io.redismq.TaskQueue;
import java.time.Duration;
import java.util.Optional;

/** Where tasks named by code and value are kept. */
interface CodedTasks {

    void schedule(TaskName name, Duration delay);

    boolean cancel(TaskName name);

    Optional<Duration> remaining(TaskName name);

    /** In the task queue of each code, and nowhere else. */
    record Queued(RedisMqTemplate template) implements CodedTasks {

        @Override
        public void schedule(TaskName name, Duration delay) {
            queue(name).schedule(name.value(), name.value(), delay);
        }

        @Override
        public boolean cancel(TaskName name) {
            return queue(name).cancel(name.value());
        }

        @Override
        public Optional<Duration> remaining(TaskName name) {
            return queue(name).remaining(name.value());
        }

        private TaskQueue queue(TaskName name) {
            return template.tasks(Integer.toString(name.code()));
        }
    }
}
