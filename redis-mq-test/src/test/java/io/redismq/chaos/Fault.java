package io.redismq.chaos;

/** One kind of fault, and the repeats that it may cause. */
record Fault(String name, Excuses excuses, Runnable strike) {

    /** Whose runs may be repeated because of a fault. */
    enum Excuses {
        NOBODY,
        /** The worker that was struck. */
        VICTIM,
        EVERYONE
    }

    /** One time that a fault struck. The times are the ledger's. */
    record Strike(String name, Excuses excuses, int victim, long from, long to) {

        // A run that ended this long before the fault may not have had its outcome in Redis yet.
        private static final long UNSETTLED_MILLIS = 1000;

        /** Whether the run may have lost its lease or its outcome to this strike. */
        boolean excusesRepeatOf(Ledger.Entry run) {
            boolean concerned = excuses == Excuses.EVERYONE || (excuses == Excuses.VICTIM && run.process() == victim);
            return concerned && run.time() >= from - UNSETTLED_MILLIS && run.time() <= to + UNSETTLED_MILLIS;
        }
    }
}
