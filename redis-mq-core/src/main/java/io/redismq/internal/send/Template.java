package io.redismq.internal.send;

import io.redismq.MqSender;
import io.redismq.QueueName;
import io.redismq.RedisMqTemplate;
import io.redismq.TaskQueue;
import io.redismq.internal.codec.Payloads;
import io.redismq.internal.redis.Redis;
import io.redismq.internal.spi.Sink;
import java.util.concurrent.Executor;

/** The senders and task queues that users hold. They keep no state, so they outlive a close and a reopening. */
public final class Template implements RedisMqTemplate {

    private final Submitter submitter;
    private final Payloads payloads;
    private final Redis redis;

    /** @param executor runs the callbacks of users' futures */
    public Template(Sink sink, Payloads payloads, Redis redis, Executor executor) {
        this.submitter = new Submitter(sink, new Callbacks(executor));
        this.payloads = payloads;
        this.redis = redis;
    }

    @Override
    public MqSender list(String key) {
        return new Sender(QueueName.list(key), submitter, payloads);
    }

    @Override
    public MqSender stream(String key) {
        return new Sender(QueueName.stream(key), submitter, payloads);
    }

    @Override
    public TaskQueue tasks(String name) {
        return new Tasks(QueueName.tasks(name), submitter, payloads, redis);
    }
}
