package io.redismq.spring.autoconfigure;

import com.google.common.base.Suppliers;
import io.redismq.DeadLetterHandler;
import io.redismq.MqErrorHandler;
import io.redismq.setup.RedisMqBuilder;
import io.redismq.spring.RedisMqCustomizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;

/**
 * Hands the application's error and dead-letter handlers to the builder, in their order. They are created only after
 * the library, because a handler that forwards a message depends on it.
 */
final class HandlerBeans implements RedisMqCustomizer, SmartInitializingSingleton {

    private final ListableBeanFactory beans;
    private final List<Runnable> lookups = new ArrayList<>();

    HandlerBeans(ListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public void customize(RedisMqBuilder builder) {
        for (Supplier<MqErrorHandler> handler : later(MqErrorHandler.class)) {
            builder.errorHandler(failure -> handler.get().onError(failure));
        }
        for (Supplier<DeadLetterHandler> handler : later(DeadLetterHandler.class)) {
            builder.deadLetterHandler(letter -> handler.get().onDeadLetter(letter));
        }
    }

    private <T> List<Supplier<T>> later(Class<T> type) {
        Supplier<List<T>> ordered = Suppliers.memoize(
                () -> beans.getBeanProvider(type).orderedStream().toList());
        lookups.add(() -> Objects.requireNonNull(ordered.get()));
        return IntStream.range(0, beans.getBeanNamesForType(type).length)
                .<Supplier<T>>mapToObj(index -> () -> ordered.get().get(index))
                .toList();
    }

    // A lazy handler could no longer be created if its first call came during shutdown.
    @Override
    public void afterSingletonsInstantiated() {
        lookups.forEach(Runnable::run);
    }
}
