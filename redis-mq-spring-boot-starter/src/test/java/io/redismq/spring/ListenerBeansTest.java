package io.redismq.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.redismq.MqBatch;
import io.redismq.MqBatchListener;
import io.redismq.MqErrorHandler;
import io.redismq.MqListener;
import io.redismq.MqListenerContainer;
import io.redismq.MqListenerRegistry;
import io.redismq.MqMessage;
import io.redismq.RedisMqTemplate;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.junit.jupiter.api.Test;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.context.annotation.Bean;

class ListenerBeansTest extends StarterTest {

    private static final String SALE = "{\"orderId\":1}";

    static class Telemetry implements MqListener<Sale> {
        @Override
        public void onMessage(MqMessage<Sale> message) {
            SEEN.add(message.payload());
        }
    }

    @Test
    void aBeanThatImplementsTheInterfaceIsWiredByItsName() {
        application("redisMq.listeners.iot-telemetry.list=iot:telemetry", "redisMq.defaults.concurrency=7")
                .withBean("iotTelemetry", Telemetry.class)
                .run(context -> {
                    redis.commands().rpush("iot:telemetry", SALE);

                    awaitSeen(new Sale(1));
                    assertThat(listener(context, "iotTelemetry").settings().concurrency())
                            .isEqualTo(7);
                });
    }

    static class Recorder<T> implements MqListener<List<T>> {
        @Override
        public void onMessage(MqMessage<List<T>> message) {
            SEEN.add(message.payload());
        }
    }

    static class SaleRecorder extends Recorder<Sale> {}

    static class Inbox<T> {
        @RedisMqListener(list = "method")
        void take(Map<String, T> payload) {
            SEEN.add(payload);
        }
    }

    static class Generics {
        @Bean
        MqListener<Map<String, List<Sale>>> lambda() {
            return message -> SEEN.add(message.payload());
        }

        @Bean
        MqBatchListener<Sale> batch() {
            return batch -> SEEN.addAll(batch.payloads());
        }

        @Bean
        Recorder<Sale> generic() {
            return new Recorder<>();
        }

        @Bean
        MqListener<?> inherited() {
            return new SaleRecorder();
        }

        @Bean
        Inbox<Sale> inbox() {
            return new Inbox<>();
        }

        @Bean
        Object unrelated() {
            throw new AssertionError("A lazy bean that is no listener was created");
        }
    }

    @Test
    void genericPayloadsAreFoundWhereverTheyAreDeclaredAlsoOnLazyBeans() {
        application(
                        "redisMq.listeners.lambda.list=lambda",
                        "redisMq.listeners.batch.list=batch",
                        "redisMq.listeners.generic.list=generic",
                        "redisMq.listeners.inherited.list=inherited")
                .withInitializer(context ->
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor()))
                .withUserConfiguration(Generics.class)
                .run(context -> {
                    assertThat(context).hasNotFailed();
                    redis.commands().rpush("lambda", "{\"a\":[" + SALE + "]}");
                    redis.commands().rpush("batch", SALE);
                    redis.commands().rpush("generic", "[" + SALE + "]");
                    redis.commands().rpush("inherited", "[" + SALE + "]");
                    redis.commands().rpush("method", "{\"b\":" + SALE + "}");

                    Sale sale = new Sale(1);
                    awaitSeen(Map.of("a", List.of(sale)), sale, List.of(sale), List.of(sale), Map.of("b", sale));
                });
    }

    static class Shop {
        @RedisMqListener(list = "${shop.key}", concurrency = "${shop.threads:3}")
        void payload(Sale sale) {
            SEEN.add(sale);
        }

        @RedisMqListener(id = "${shop.key}-audit", list = "messages")
        void message(MqMessage<String> message) {
            SEEN.add(message.source() + " " + message.payload());
        }

        @RedisMqListener(list = "batches")
        void batch(MqBatch<Integer> batch) {
            SEEN.addAll(batch.payloads());
        }

        @RedisMqListener(list = "numbers")
        void primitive(long number) {
            SEEN.add(number);
        }
    }

    @Test
    void aMethodTakesAPayloadAMessageOrABatch() {
        application("shop.key=orders").withBean("shop", Shop.class).run(context -> {
            redis.commands().rpush("orders", SALE);
            redis.commands().rpush("messages", "hello");
            redis.commands().rpush("batches", "2", "3");
            redis.commands().rpush("numbers", "4");

            awaitSeen(new Sale(1), "messages hello", 2, 3, 4L);
            assertThat(listener(context, "shop-payload").settings().concurrency())
                    .isEqualTo(3);
            assertThat(listener(context, "orders-audit").isRunning()).isTrue();
        });
    }

    @Test
    void aListenerCanBeAbsentOrWaitToBeStarted() {
        application(
                        "shop.key=orders",
                        "redisMq.defaults.enabled=false",
                        "redisMq.listeners.shopPrimitive.enabled=true",
                        "redisMq.listeners.shopPrimitive.auto-startup=false",
                        "redisMq.listeners.elsewhere.enabled=false")
                .withBean("shop", Shop.class)
                .withBean("sourceless", Telemetry.class)
                .run(context -> {
                    List<MqListenerContainer> all =
                            context.getBean(MqListenerRegistry.class).all();
                    assertThat(all).extracting(MqListenerContainer::id).containsExactly("shop-primitive");
                    assertThat(all.get(0).isRunning()).isFalse();

                    redis.commands().rpush("numbers", "4");
                    all.get(0).start();
                    awaitSeen(4L);
                });
    }

    static class Billing {
        @RedisMqListener(stream = "sales", group = "billing", concurrency = "1", idempotencyKey = "payload.orderId")
        void bill(Sale sale) {
            SEEN.add(sale);
        }

        @RedisMqListener(tasks = "timeouts")
        void cancel(MqMessage<Sale> task) {
            SEEN.add(task.id());
        }
    }

    @Test
    void aMethodReadsAStreamOrTasks() {
        application().withBean("billing", Billing.class).run(context -> {
            RedisMqTemplate mq = context.getBean(RedisMqTemplate.class);
            redis.commands().xadd("sales", Map.of("order-id", "1"));
            mq.stream("sales").send(new Sale(1));
            mq.tasks("timeouts").schedule("unpaid", new Sale(2), Duration.ofMillis(1));

            eventually(() -> assertThat(
                            listener(context, "billing-bill").statistics().duplicates())
                    .isEqualTo(1));
            awaitSeen(new Sale(1), "unpaid");
        });
    }

    static class Outcomes {
        final CompletableFuture<Void> stage = new CompletableFuture<>();

        @RedisMqListener(id = "async", list = "async")
        CompletionStage<Void> async(String text) {
            SEEN.add(text);
            return stage;
        }

        @RedisMqListener(list = "throwing")
        void throwing(String text) throws IOException {
            throw new IOException(text);
        }
    }

    @Test
    void theOutcomeIsWhatTheMethodThrowsOrItsStageCompletesWith() {
        application("redisMq.defaults.retry.max-retries=0")
                .withBean(Outcomes.class)
                .withBean(
                        MqErrorHandler.class,
                        () -> failure -> SEEN.add(failure.cause().toString()))
                .run(context -> {
                    redis.commands().rpush("async", "started");
                    redis.commands().rpush("throwing", "thrown");
                    awaitSeen("started", "java.io.IOException: thrown");
                    assertThat(listener(context, "async").statistics().completed())
                            .isZero();

                    context.getBean(Outcomes.class).stage.completeExceptionally(new IOException("late"));
                    awaitSeen("started", "java.io.IOException: thrown", "java.io.IOException: late");
                });
    }

    static class Both implements MqListener<String> {
        @Override
        @RedisMqListener(id = "both", list = "both")
        public void onMessage(MqMessage<String> message) {}
    }

    @Test
    void anAnnotatedInterfaceMethodIsOneListener() {
        application()
                .withBean(Both.class)
                .run(context -> assertThat(
                                context.getBean(MqListenerRegistry.class).all())
                        .extracting(MqListenerContainer::id)
                        .containsExactly("both"));
    }
}
