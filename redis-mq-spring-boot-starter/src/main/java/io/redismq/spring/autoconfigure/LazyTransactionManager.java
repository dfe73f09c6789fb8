package io.redismq.spring.autoconfigure;

import com.google.common.base.Suppliers;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;

/** Finds the manager on first use. JPA's may depend on beans that send, such as entity listeners. */
final class LazyTransactionManager implements PlatformTransactionManager {
    private final Supplier<PlatformTransactionManager> target;

    LazyTransactionManager(Supplier<PlatformTransactionManager> lookup) {
        this.target = Suppliers.memoize(lookup::get);
    }

    @Override
    public TransactionStatus getTransaction(@Nullable TransactionDefinition definition) {
        return target.get().getTransaction(definition);
    }

    @Override
    public void commit(TransactionStatus status) {
        target.get().commit(status);
    }

    @Override
    public void rollback(TransactionStatus status) {
        target.get().rollback(status);
    }
}
