package io.redismq.setup;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import io.redismq.QueueName;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The destinations that meters and spans may name. Senders can make up keys without end, so not all of theirs are. */
final class NamedQueues {

    private static final int MOST_UNDECLARED = 100;

    private final Multiset<QueueName> configured = ConcurrentHashMultiset.create();
    private final Set<QueueName> firstSentTo = ConcurrentHashMap.newKeySet();

    /** For what is declared or listened to. */
    void add(Collection<QueueName> queues) {
        queues.forEach(queue -> configured.add(queue.destination()));
    }

    void remove(Collection<QueueName> queues) {
        queues.forEach(queue -> configured.remove(queue.destination()));
    }

    boolean contains(QueueName destination) {
        return configured.contains(destination) || firstSentTo.contains(destination);
    }

    /** For a send: names its destination if there is room, and says whether it is named. */
    boolean admit(QueueName destination) {
        return firstSentTo.contains(destination)
                || (firstSentTo.size() < MOST_UNDECLARED && addIfRoom(destination))
                || configured.contains(destination);
    }

    private synchronized boolean addIfRoom(QueueName destination) {
        if (firstSentTo.size() < MOST_UNDECLARED) {
            firstSentTo.add(destination);
        }
        return firstSentTo.contains(destination);
    }
}
