package io.redismq.internal.spi;

import java.util.function.Predicate;
import java.util.function.Supplier;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Attaches state to the caller's transaction. Spring suspends and resumes it along with the transaction. */
public final class Synchronizations {
    private Synchronizations() {}

    /** The transaction's synchronization of this type that {@code isOwn} accepts, registered on first use. */
    public static <S extends TransactionSynchronization> S own(Class<S> type, Predicate<S> isOwn, Supplier<S> first) {
        for (TransactionSynchronization known : TransactionSynchronizationManager.getSynchronizations()) {
            if (type.isInstance(known) && isOwn.test(type.cast(known))) {
                return type.cast(known);
            }
        }
        S made = first.get();
        TransactionSynchronizationManager.registerSynchronization(made);
        return made;
    }
}
