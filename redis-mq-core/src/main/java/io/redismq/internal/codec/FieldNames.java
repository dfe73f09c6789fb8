package io.redismq.internal.codec;

import com.google.common.base.CharMatcher;
import io.redismq.MessageDecodingException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** How the fields of stream entries are named. */
final class FieldNames {

    private static final CharMatcher SEPARATORS = CharMatcher.anyOf("-_\uFEFF").or(CharMatcher.whitespace());

    /**
     * A flattened path, cut after its first step: {@code tags.[0].name} is {@code tags} and {@code [0].name}.
     *
     * @param rest empty if there is only one step
     */
    record Path(String head, String rest) {

        static Path of(String name) {
            if (name.startsWith("[")) {
                int end = name.indexOf("].");
                if (end > 0) {
                    return new Path(name.substring(1, end), name.substring(end + 2));
                }
                return new Path(name.endsWith("]") ? name.substring(1, name.length() - 1) : name, "");
            }
            int end = CharMatcher.anyOf(".[").indexIn(name);
            return end < 0
                    ? new Path(name, "")
                    : new Path(name.substring(0, end), name.substring(name.charAt(end) == '.' ? end + 1 : end));
        }
    }

    private FieldNames() {}

    /** The form in which {@code sensor-id}, {@code sensor_id} and {@code sensorId} are equal. */
    static String relaxed(String name) {
        return SEPARATORS.removeFrom(name).toLowerCase(Locale.ROOT);
    }

    /** Spring Data Redis records class names in these fields. */
    static boolean isTypeHint(String name) {
        return name.equals("_class") || name.endsWith("._class");
    }

    static byte[] body(Map<String, byte[]> fields, String payloadField) {
        byte[] exact = fields.get(payloadField);
        if (exact != null) {
            return exact;
        }
        String wanted = relaxed(payloadField);
        List<String> names = fields.keySet().stream()
                .filter(name -> relaxed(name).equals(wanted))
                .toList();
        if (names.size() != 1) {
            throw new MessageDecodingException("the entry has " + (names.isEmpty() ? "no" : "more than one")
                    + " field '" + payloadField + "', which payload-field names");
        }
        return Objects.requireNonNull(fields.get(names.get(0)));
    }
}
