package io.redismq.support;

import static io.redismq.support.Bed.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.slf4j.LoggerFactory;

/** What the JVM logs until this is closed. Other tests log too, so look for lines by a key of your own. */
public final class Logs extends AppenderBase<ILoggingEvent> implements AutoCloseable {

    private final Logger root;
    private final Queue<String> lines = new ConcurrentLinkedQueue<>();

    public Logs() {
        // While another thread sets logging up, SLF4J hands out stand-ins.
        eventually(() ->
                assertThat(LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).isInstanceOf(Logger.class));
        root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        start();
        root.addAppender(this);
    }

    public List<String> containing(String text) {
        return lines.stream().filter(line -> line.contains(text)).toList();
    }

    @Override
    protected void append(ILoggingEvent event) {
        IThrowableProxy thrown = event.getThrowableProxy();
        lines.add(event.getLevel() + " " + event.getFormattedMessage()
                + (thrown == null ? "" : ThrowableProxyUtil.asString(thrown)));
    }

    @Override
    public void close() {
        root.detachAppender(this);
    }
}
