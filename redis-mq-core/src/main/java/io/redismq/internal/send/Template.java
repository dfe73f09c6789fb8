package io.redismq.internal.send;

import io.redismq.MqSender;
import io.redismq.QueueName;
import io.redismq.RedisMqTemplate;
import io.redismq.TaskQueue;
import io.redismq.internal.codec.Payloads;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.spi.Sink;
import io.redismq.internal.store.Destinations;
import java.util.concurrent.Executor;

/** The senders and task queues that users hold. They keep no state, so they outlive a close and a reopening. */
public final class Template implements RedisMqTemplate {

    private final Submitter submitter;
    private final Payloads payloads;
    private final Redis redis;
    private final Destinations destinations;

    /** @param executor runs the callbacks of users' futures */
    public Template(Sink sink, Payloads payloads, Redis redis, Destinations destinations, Executor executor) {
        this.submitter = new Submitter(sink, new Callbacks(executor));
        this.payloads = payloads;
        this.redis = redis;
        this.destinations = destinations;
    }

    @Override
    public MqSender list(String key) {
        return sender(QueueName.list(key));
    }

    @Override
    public MqSender stream(String key) {
        return sender(QueueName.stream(key));
    }

    @Override
    public TaskQueue tasks(String name) {
        return new Tasks(QueueName.tasks(name), submitter, payloads, redis);
    }

    /** Puts the destination to use, so that delayed sends from before a restart need not wait for the next send. */
    private MqSender sender(QueueName queue) {
        destinations.get(queue);
        return new Sender(queue, submitter, payloads);
    }
}
