package io.redismq.spring;

import static org.springframework.transaction.support.TransactionSynchronizationManager.isActualTransactionActive;

import io.redismq.MqListener;
import io.redismq.MqMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.DefaultTransactionStatus;

class ProxiedListenersTest extends StarterTest {

    static class Implementing implements MqListener<Sale> {
        @Override
        @Transactional
        public void onMessage(MqMessage<Sale> message) {
            SEEN.add(message.payload() + " " + isActualTransactionActive());
        }
    }

    interface Billing {
        void bill(Sale sale);
    }

    static class Annotated implements Billing {
        @Override
        @Transactional
        @RedisMqListener(list = "annotated")
        public void bill(Sale sale) {
            throw new IllegalStateException("declined");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aListenerRunsInItsTransactionBehindEitherKindOfProxy(boolean cglib) {
        var eager = transactional(cglib)
                .withPropertyValues(
                        "redisMq.listeners.implementing.list=implementing", "redisMq.defaults.retry.max-retries=0")
                .withBean("implementing", Implementing.class)
                .withBean(Annotated.class);
        var lazy = eager.withInitializer(
                context -> context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()));

        for (ApplicationContextRunner application : new ApplicationContextRunner[] {eager, lazy}) {
            SEEN.clear();
            application.run(context -> {
                redis.commands().rpush("implementing", "{\"orderId\":1}");
                redis.commands().rpush("annotated", "{\"orderId\":2}");

                awaitSeen("Sale[orderId=1] true", "commit", "rollback");
            });
        }
    }

    @Transactional
    static class Hidden implements Billing {
        @Override
        public void bill(Sale sale) {}

        @RedisMqListener(list = "hidden")
        public final void hidden(Sale sale) {}
    }

    @Test
    void aMethodThatItsProxyCannotReachFailsTheStart() {
        assertFailsToStart(transactional(false).withBean(Hidden.class), "Hidden.hidden", "proxy-target-class");
        assertFailsToStart(transactional(true).withBean(Hidden.class), "Hidden.hidden", "Remove final");
    }

    private static ApplicationContextRunner transactional(boolean cglib) {
        return application("spring.aop.proxy-target-class=" + cglib)
                .withConfiguration(AutoConfigurations.of(TransactionAutoConfiguration.class))
                .withBean(RecordingTransactions.class);
    }

    static class RecordingTransactions extends AbstractPlatformTransactionManager {
        private static final long serialVersionUID = 1L;

        @Override
        protected Object doGetTransaction() {
            return new Object();
        }

        @Override
        protected void doBegin(Object transaction, TransactionDefinition definition) {}

        @Override
        protected void doCommit(DefaultTransactionStatus status) {
            SEEN.add("commit");
        }

        @Override
        protected void doRollback(DefaultTransactionStatus status) {
            SEEN.add("rollback");
        }
    }
}
