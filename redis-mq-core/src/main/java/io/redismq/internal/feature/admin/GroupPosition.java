package io.redismq.internal.feature.admin;

import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads where a person wants a group to go on. */
final class GroupPosition {

    private static final Pattern ENTRY_ID = Pattern.compile("(\\d{1,20})(?:-(\\d{1,20}))?");
    private static final String LAST_SEQUENCE = Long.toUnsignedString(-1);

    private GroupPosition() {}

    /** Returns the id after which the group reads. */
    static String toEntryId(String position) {
        String text = position.strip();
        try {
            return switch (text.toLowerCase(Locale.ROOT)) {
                case "earliest" -> "0-0";
                case "latest", "$" -> "$";
                default -> idOrTime(text);
            };
        } catch (NumberFormatException | DateTimeParseException | ArithmeticException unreadable) {
            throw new IllegalArgumentException(
                    "The position '" + position + "' is not earliest, latest, an entry id, or a time with an offset"
                            + " such as 2030-01-31T08:00:00Z",
                    unreadable);
        }
    }

    private static String idOrTime(String text) {
        Matcher id = ENTRY_ID.matcher(text);
        if (id.matches()) {
            return unsigned(id.group(1)) + "-" + unsigned(Objects.requireNonNullElse(id.group(2), "0"));
        }
        long millis = OffsetDateTime.parse(text.replace(' ', 'T')).toInstant().toEpochMilli();
        return millis <= 0 ? "0-0" : (millis - 1) + "-" + LAST_SEQUENCE;
    }

    private static String unsigned(String digits) {
        return Long.toUnsignedString(Long.parseUnsignedLong(digits));
    }
}
