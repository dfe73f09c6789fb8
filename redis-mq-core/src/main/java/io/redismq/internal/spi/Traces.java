package io.redismq.internal.spi;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import io.redismq.RedisMqException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Describes exceptions in bounded text. */
public final class Traces {

    private static final int MAX_LINE = 1000;
    private static final int MAX_FRAMES = 20;
    private static final int MAX_CAUSES = 8;

    private Traces() {}

    /** The exception and its causes, outermost first; bounded, since causes may form a cycle. */
    public static List<Throwable> chain(Throwable thrown) {
        Set<Throwable> seen = Sets.newIdentityHashSet();
        return Stream.iterate(thrown, next -> next != null && seen.add(next), Throwable::getCause)
                .limit(MAX_CAUSES)
                .toList();
    }

    /** For logs: a listener's exception messages often quote the payload, so only types and frames are given. */
    public static String withoutMessages(Throwable thrown) {
        return render(thrown, cause -> cause.getClass().getName());
    }

    /** For logs: the library's own messages are free of payloads, and no other's is known to be. */
    public static String safe(Throwable thrown) {
        return thrown instanceof RedisMqException ? String.valueOf(thrown.getMessage()) : withoutMessages(thrown);
    }

    static String full(Throwable thrown) {
        return render(thrown, Traces::summary);
    }

    static String summary(Throwable thrown) {
        try {
            return shorten(thrown.toString());
        } catch (RuntimeException broken) {
            return thrown.getClass().getName();
        }
    }

    static String shorten(String text) {
        return Ascii.truncate(text, MAX_LINE, "...");
    }

    private static String render(Throwable thrown, Function<Throwable, String> heading) {
        var text = new StringBuilder();
        for (Throwable cause : chain(thrown)) {
            text.append(text.isEmpty() ? "" : "\nCaused by: ").append(heading.apply(cause));
            Arrays.stream(cause.getStackTrace())
                    .takeWhile(frame -> !frame.getClassName().startsWith("io.redismq.internal."))
                    .limit(MAX_FRAMES)
                    .forEach(frame -> text.append("\n\tat ").append(frame));
        }
        return text.toString();
    }
}
