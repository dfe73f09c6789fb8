package io.redismq.spring.properties;

import com.google.common.base.CharMatcher;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Compares names as the environment forces us to: by their letters and digits alone. */
public final class RelaxedNames {

    private static final CharMatcher SIGNIFICANT = CharMatcher.forPredicate(Character::isLetterOrDigit);
    private static final int MAX_TYPOS = 2;

    private RelaxedNames() {}

    public static String uniform(String name) {
        return SIGNIFICANT.retainFrom(name).toLowerCase(Locale.ROOT);
    }

    public static boolean same(String one, String other) {
        return uniform(one).equals(uniform(other));
    }

    /** The candidate that a slip of the finger could have turned into this name. */
    public static Optional<String> closest(String name, Stream<String> candidates) {
        String written = uniform(name);
        return candidates
                .filter(candidate -> distance(written, uniform(candidate)) <= MAX_TYPOS)
                .min(Comparator.comparingInt(candidate -> distance(written, uniform(candidate))));
    }

    // Levenshtein's, one row at a time.
    private static int distance(String from, String to) {
        int[] row = new int[to.length() + 1];
        Arrays.setAll(row, column -> column);
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
