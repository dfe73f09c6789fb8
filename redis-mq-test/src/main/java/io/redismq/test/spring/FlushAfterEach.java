package io.redismq.test.spring;

import io.redismq.MqListenerContainer;
import io.redismq.setup.RedisMq;
import io.redismq.test.RedisServer;
import java.util.List;
import org.springframework.context.ApplicationContext;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.support.AbstractTestExecutionListener;

/** Empties the server that {@link AutoConfigureRedisMq} started, and never any other. */
final class FlushAfterEach extends AbstractTestExecutionListener {

    /** "After" callbacks run from high to low, so the test's transaction has let go of what handlers wait for. */
    @Override
    public int getOrder() {
        return 3900;
    }

    @Override
    public void afterTestMethod(TestContext test) {
        AutoConfigureRedisMq settings =
                TestContextAnnotationUtils.findMergedAnnotation(test.getTestClass(), AutoConfigureRedisMq.class);
        if (settings == null || !settings.flush() || !test.hasApplicationContext()) {
            return;
        }
        ApplicationContext context = test.getApplicationContext();
        List<MqListenerContainer> running = context.getBeanProvider(RedisMq.class).stream()
                .flatMap(mq -> mq.listeners().all().stream())
                .filter(MqListenerContainer::isRunning)
                .toList();
        running.forEach(MqListenerContainer::stop);
        context.getBean(RedisCustomizerFactory.SERVER, RedisServer.class)
                .commands()
                .flushall();
        running.forEach(MqListenerContainer::start);
    }
}
