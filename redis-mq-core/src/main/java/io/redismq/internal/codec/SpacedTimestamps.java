package io.redismq.internal.codec;

import java.time.temporal.Temporal;
import java.util.regex.Pattern;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.deser.DeserializationProblemHandler;

/** Reads a timestamp with a space in place of the T, as Python and SQL databases print it. */
final class SpacedTimestamps extends DeserializationProblemHandler {

    private static final Pattern SPACED = Pattern.compile("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\S+");

    @Override
    public Object handleWeirdStringValue(DeserializationContext context, Class<?> type, String text, String failure) {
        return Temporal.class.isAssignableFrom(type) && SPACED.matcher(text).matches()
                ? context.readTreeAsValue(context.getNodeFactory().stringNode(text.replace(' ', 'T')), type)
                : NOT_HANDLED;
    }
}
