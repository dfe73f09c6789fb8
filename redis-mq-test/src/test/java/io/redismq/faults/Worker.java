package io.redismq.faults;

import io.redismq.ListenerSettings;
import io.redismq.ListenerSettingsBuilder;
import io.redismq.QueueName.Kind;
import io.redismq.setup.RedisMq;
import io.redismq.support.Bed;
import io.redismq.support.TestQueue;
import io.redismq.test.JavaProcess;
import io.redismq.test.RedisDeployment;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** A process with one listener, which prints each message that it starts. It hangs on the payload {@code hang}. */
final class Worker {

    static final Duration LEASE = Duration.ofSeconds(2);

    private Worker() {}

    /** @param source {@code LIST}, {@code STREAM} or {@code broadcast} */
    static JavaProcess start(Bed bed, String source, String key) {
        return bed.closing(JavaProcess.of(Worker.class)
                .properties(bed.deployment().properties())
                .arguments(source, key)
                .start());
    }

    /** The id of each message that the process has started, by payload. */
    static Map<String, String> started(JavaProcess worker) {
        return worker.output().stream()
                .filter(line -> line.startsWith("started ") && line.endsWith(";"))
                .map(line -> line.split("[ ;]"))
                .collect(Collectors.toMap(words -> words[1], words -> words[2]));
    }

    public static void main(String[] arguments) {
        String key = arguments[1];
        ListenerSettingsBuilder settings = arguments[0].equals("broadcast")
                ? ListenerSettings.builder(key).stream(key).broadcast(true)
                : TestQueue.settings(Kind.valueOf(arguments[0]), key);
        LettuceConnectionFactory factory = RedisDeployment.connect(System.getProperties());
        RedisMq mq = RedisMq.builder(factory).build();
        mq.listeners().register(settings.lease(LEASE).build(), String.class, message -> {
            System.out.println("started " + message.payload() + " " + message.id() + ";");
            Thread.sleep(message.payload().equals("hang") ? Long.MAX_VALUE : 1);
        });
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            mq.close();
            System.out.println(
                    "completed " + mq.listeners().all().get(0).statistics().completed() + ";");
        }));
        mq.start();
    }
}
