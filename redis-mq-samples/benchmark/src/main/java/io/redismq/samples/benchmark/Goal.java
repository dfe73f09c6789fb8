package io.redismq.samples.benchmark;

import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;
import java.util.function.DoublePredicate;

/** What a row's ratio should be, or its value if it has no peer. */
record Goal(String text, DoublePredicate test) {

    static final Goal NONE = new Goal("", value -> true);

    static Goal atLeast(double bound) {
        return new Goal(">= " + plain(bound), value -> value >= bound);
    }

    static Goal atMost(double bound) {
        return new Goal("<= " + plain(bound), value -> value <= bound);
    }

    String verdict(double value) {
        return text.isEmpty() ? "" : test.test(value) ? "met" : "MISSED";
    }

    private static String plain(double bound) {
        return new DecimalFormat("0.##", DecimalFormatSymbols.getInstance(Locale.ROOT)).format(bound);
    }
}
