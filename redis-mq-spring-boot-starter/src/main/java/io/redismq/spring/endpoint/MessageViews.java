package io.redismq.spring.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import io.redismq.QueuedMessage;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a message into what the caller may see of it. */
final class MessageViews {

    private static final String CAUSED_BY = "Caused by: ";
    private static final Pattern FRAME = Pattern.compile("\tat [\\w$./@<>+-]+\\([\\w$.: ]*\\)");
    private static final Pattern TYPE = Pattern.compile("([a-z]\\w*+(?:\\.[\\w$]++){1,30})(?::.*)?", Pattern.DOTALL);

    private MessageViews() {}

    static Bodies.Message of(QueuedMessage message, boolean shown) {
        String cause = message.cause();
        String trace = Strings.emptyToNull(message.stackTrace());
        if (!shown) {
            cause = trace == null ? null : typeIn(trace.lines().findFirst().orElse(""));
            trace = trace == null ? null : withoutMessages(trace);
        }
        return new Bodies.Message(
                message.id(),
                message.messageId(),
                message.size(),
                message.attempts(),
                message.time() == null ? null : message.time().toString(),
                cause,
                trace,
                shown ? content(message) : null);
    }

    /** Keeps the frames, and the type from each line that starts an exception. A message may have many lines. */
    static String withoutMessages(String trace) {
        List<String> kept = new ArrayList<>();
        boolean afterFrame = false;
        for (String line : trace.split("\n")) {
            boolean frame = FRAME.matcher(line).matches();
            if (kept.isEmpty()) {
                kept.add(typeIn(line));
            } else if (frame) {
                kept.add(line);
            } else if (afterFrame && line.startsWith(CAUSED_BY)) {
                kept.add(CAUSED_BY + typeIn(line.substring(CAUSED_BY.length())));
            }
            afterFrame = frame;
        }
        return String.join("\n", kept);
    }

    /** Text where the bytes are UTF-8. A cut may have split the last character, which is then left out. */
    static Bodies.Bytes bytes(byte[] bytes, boolean cut) {
        CharBuffer text = CharBuffer.allocate(bytes.length);
        return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes), text, !cut).isError()
                ? new Bodies.Bytes("base64", Base64.getEncoder().encodeToString(bytes))
                : new Bodies.Bytes("utf-8", text.flip().toString());
    }

    private static String typeIn(String heading) {
        Matcher type = TYPE.matcher(heading);
        return type.matches() ? type.group(1) : "An exception";
    }

    private static Bodies.Content content(QueuedMessage message) {
        boolean cut = message.truncated();
        return new Bodies.Content(
                message.messageKey(),
                message.headers(),
                bytes(message.payload(), cut),
                new LinkedHashMap<>(Maps.transformValues(message.fields(), value -> bytes(value, cut))),
                cut);
    }
}
