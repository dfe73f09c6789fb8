package io.redismq.internal.codec;

import com.google.common.base.Throwables;
import io.redismq.MessageDecodingException;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.exc.UnexpectedEndOfInputException;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.exc.InvalidDefinitionException;
import tools.jackson.databind.exc.InvalidFormatException;
import tools.jackson.databind.exc.InvalidTypeIdException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.ValueInstantiationException;

/** Says why decoding failed. Jackson's own messages quote the input, so none of their text is passed on. */
final class Faults {

    private static final int MAX_PATH_STEPS = 12;

    private Faults() {}

    /** Names the faults that lie beneath the JSON syntax, which a parser's error would only hide. */
    static void requireText(byte[] body) {
        if (Utf8Text.decode(body).isBlank()) {
            throw new MessageDecodingException("the message is empty, where JSON was expected");
        }
    }

    static MessageDecodingException explain(Throwable failure, JavaType target) {
        String type = target.toCanonical().replaceAll("[\\w.$]*[.$]", "").replace("[B", "byte[]");
        String where = failure instanceof JacksonException jackson ? path(jackson) + position(jackson) : "";
        return new MessageDecodingException(
                "Cannot decode the message as " + type + where + ": " + kind(failure) + ".");
    }

    private static String kind(Throwable failure) {
        List<Throwable> chain = Throwables.getCausalChain(failure);
        for (Throwable cause : chain) {
            String text = String.valueOf(cause.getMessage());
            if (cause instanceof MessageDecodingException) {
                return text.endsWith(".") ? text.substring(0, text.length() - 1) : text;
            }
            if (cause instanceof StackOverflowError
                    || (cause instanceof StreamConstraintsException && text.contains("nesting depth"))) {
                return "the nesting is too deep";
            }
            if (cause instanceof StreamConstraintsException) {
                return "a number, name or string is longer than the mapper allows";
            }
            if (text.startsWith("Trailing token")) {
                return "more content follows the JSON value";
            }
            if (cause instanceof StreamReadException syntax) {
                return syntax(syntax);
            }
            if (cause instanceof MismatchedInputException mismatch) {
                return mismatch(mismatch, text);
            }
            if (cause instanceof InvalidDefinitionException definition && definition.getType() != null) {
                return "Jackson cannot build a "
                        + definition.getType().getRawClass().getName()
                        + ". Use a record, or a class with a default constructor or @JsonCreator";
            }
        }
        String thrown = chain.get(chain.size() - 1).getClass().getName();
        return failure instanceof ValueInstantiationException creation
                ? "the constructor of " + creation.getType().getRawClass().getSimpleName() + " threw " + thrown
                : "decoding threw " + thrown;
    }

    private static String syntax(StreamReadException fault) {
        if (fault instanceof InputCoercionException range) {
            return "the number does not fit " + range.getTargetType().getSimpleName();
        }
        return fault instanceof UnexpectedEndOfInputException ? "the JSON ends too early" : "malformed JSON";
    }

    private static String mismatch(MismatchedInputException fault, String text) {
        Class<?> type = fault.getTargetType();
        String expected = type == null ? "value" : type.getSimpleName();
        if (fault instanceof InvalidTypeIdException) {
            return "the name of the subtype is missing or unknown";
        }
        if (text.startsWith("Cannot map `null`") || text.startsWith("Missing required")) {
            return "a required " + expected + " is missing or null";
        }
        return fault instanceof InvalidFormatException
                ? "the value is not a valid " + expected
                : "the value has the wrong shape for " + expected;
    }

    private static String path(JacksonException fault) {
        List<JacksonException.Reference> steps = fault.getPath();
        boolean syntax = fault instanceof StreamReadException && !(fault instanceof InputCoercionException);
        if (steps.isEmpty() || steps.size() > MAX_PATH_STEPS || syntax) {
            return "";
        }
        var path = new StringBuilder(" at $");
        for (JacksonException.Reference step : steps) {
            Object owner = step.from();
            // A map's keys are data, unlike the names of a type's properties.
            boolean data = owner instanceof Map || (owner instanceof Class<?> c && Map.class.isAssignableFrom(c));
            String name = step.getPropertyName();
            path.append(name == null ? "[" + step.getIndex() + "]" : data ? ".*" : "." + name);
        }
        return path.toString();
    }

    private static String position(JacksonException fault) {
        TokenStreamLocation location = fault.getLocation();
        return location == null || location.getLineNr() < 1
                ? ""
                : " (line " + location.getLineNr() + ", column " + location.getColumnNr() + ")";
    }
}
