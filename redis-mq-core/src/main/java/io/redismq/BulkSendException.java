package io.redismq;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.SortedMap;

/** Some members of a bulk call failed. Those not in {@link #failures()} went through. */
public final class BulkSendException extends SendException {

    private static final long serialVersionUID = 1L;

    private final transient SortedMap<Integer, SendException> failures;

    public BulkSendException(int total, SortedMap<Integer, SendException> failures) {
        this(total, failures, gravest(failures.values()));
    }

    private BulkSendException(int total, SortedMap<Integer, SendException> failures, SendException gravest) {
        super(gravest.reason(), failures.size() + " of " + total + " failed. " + gravest.getMessage(), gravest);
        this.failures = Collections.unmodifiableSortedMap(failures);
    }

    /** The failure of each member that failed, by its position in the collection. */
    public SortedMap<Integer, SendException> failures() {
        return failures;
    }

    private static SendException gravest(Collection<SendException> failures) {
        return Collections.max(failures, Comparator.comparing(SendException::reason));
    }
}
