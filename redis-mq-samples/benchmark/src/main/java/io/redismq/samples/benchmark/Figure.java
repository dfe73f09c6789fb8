package io.redismq.samples.benchmark;

import org.jspecify.annotations.Nullable;

/** One measured value. */
record Figure(
        String name,
        double value,
        String unit,
        Acks acks,
        @Nullable Cost cost) {

    static final String RATE = "msg/s";

    /** Whether a consumer acknowledges, and so would get a message again after a crash. */
    enum Acks {
        YES,
        NO,
        NOT_A_CONSUMER
    }

    /** CPU per message, and the longest that one command held Redis in any run: 0 if under a millisecond. */
    record Cost(double redisMicros, double clientMicros, double longestMillis) {}

    static Figure of(String name, double value, String unit) {
        return new Figure(name, value, unit, Acks.NOT_A_CONSUMER, null);
    }
}
