package io.redismq;

/** The way in for producers. The senders it returns are thread-safe, and cheap to ask for again. */
public interface RedisMqTemplate {

    MqSender list(String key);

    MqSender stream(String key);

    TaskQueue tasks(String name);
}
